// Blends each face's crop back into its frame, under a feathered oval. Nothing outside the ovals changes, unless the
// frame is enlarged, and a frame with nothing to paste is passed on as it came. A frame that gets any generated pixels
// is marked `generated`, and `write` labels its file.

#include <algorithm>
#include <unshimmer/plugin.hpp>

#include "kit/face_records.hpp"
#include "lib/face/blend.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/media/limits.hpp"

namespace unshimmer::face {
namespace {

/// From the frame to a crop of this size. A node that resizes the crop may leave `transform` as it was for `raw`.
cv::Matx23d transform_to(cv::Size crop, const Face& face) {
    const auto transform = face.get<cv::Matx23d>("transform");
    if (!face.has("raw") || !face.has("raw_transform") || transform != cv::Matx23d(face.image("raw_transform")))
        return transform;
    return imaging::compose(imaging::resizing(face.image("raw").size(), crop), transform);
}

struct Paste {
    static constexpr auto name = "paste";
    static constexpr auto help = "Blends restored crops back into their frame.";

    Param<double> blend{"blend", 1.0, {0, 1}, "how much of a restored face to show"};
    Param<int> scale{"scale", 1, {1, 8}, "enlarge the frame by this first, so that small faces keep their new detail"};
    Input frame{"frame", "frame", needs("image")};
    Input faces{"faces", "faces", needs("crop", "transform"), Input::optional};
    Output pasted{"frame", "frame"};

    void process(Call& call) const {
        const Frame& own = call.get(frame);
        const std::vector<Face> shown = shown_faces(call);
        if (shown.empty() && scale == 1) return call.set(pasted, own);

        const cv::Size size = own.image().size();
        media::check_size("the enlarged frame", std::int64_t{size.width} * scale, std::int64_t{size.height} * scale);
        const cv::Mat image = imaging::resample(own.image(), size * *scale);
        cv::Mat canvas = shown.empty() ? image : image.clone();
        for (const Face& face : shown) {
            const cv::Mat crop = imaging::checked_crop(face.image("crop"));
            const cv::Matx23d transform =
                imaging::compose(transform_to(crop.size(), face), imaging::resizing(image.size(), size));
            blend_in(canvas, image, {crop, transform, opacity_of(face), is_whole(face)});
        }
        const bool generated = is_generated(own) || std::ranges::any_of(shown, is_generated);
        call.set(pasted, own.with({{"image", canvas}, {"generated", generated}}));
    }

    float opacity_of(const Face& face) const { return float(blend * face.get_or("opacity", 1.0)); }

    std::vector<Face> shown_faces(Call& call) const {
        std::vector<Face> shown;
        for (const Face& face : call.get(faces).items()) {
            if (face.get_or<std::string>("status", "") == "failed") call.count("failed_faces");
            if (is_ok(face) && opacity_of(face) > 0) shown.push_back(face);
        }
        return shown;
    }
};

}  // namespace

UNSHIMMER_NODE(Paste)

}  // namespace unshimmer::face
