// Blends each face's crop back into its frame, under a feathered oval. Nothing outside the ovals changes, unless the
// frame is enlarged, and a frame with nothing to paste is passed on as it came.

#include <unshimmer/plugin.hpp>

#include "nodes/face/blend.hpp"
#include "nodes/face/records.hpp"
#include "nodes/imaging/warp.hpp"

namespace unshimmer::face {
namespace {

struct Paste {
    static constexpr auto name = "paste";
    static constexpr auto help = "Blends restored crops back into their frame.";

    Param<double> blend{"blend", 1.0, {0, 1}, "how much of a restored face to show"};
    Param<int> scale{"scale", 1, {1, 8}, "enlarge the frame by this first, so that small faces keep their new detail"};
    Input frame{"frame", "frame", needs("image")};
    Input faces{"faces", "faces", needs("crop", "transform"), Input::optional};
    Output pasted{"frame", "frame"};

    void process(Call& call) const {
        const cv::Mat original = call.get(frame).image();
        const cv::Mat image = imaging::resample(original, original.size() * *scale);
        const std::vector<Patch> all = patches(imaging::resizing(image.size(), original.size()), call);
        if (all.empty() && scale == 1) return call.set(pasted, call.get(frame));

        cv::Mat canvas = all.empty() ? image : image.clone();
        for (const Patch& patch : all) blend_in(canvas, image, patch);
        call.set(pasted, call.get(frame).with("image", canvas));
    }

    std::vector<Patch> patches(const cv::Matx23d& to_original, Call& call) const {
        std::vector<Patch> all;
        for (const Face& face : call.get(faces).items()) {
            if (face.get_or<std::string>("status", "") == "failed") call.count("failed_faces");
            const auto opacity = float(blend * face.get_or("opacity", 1.0));
            if (!is_usable(face) || opacity == 0) continue;
            const cv::Matx23d transform = imaging::compose(face.get<cv::Matx23d>("transform"), to_original);
            all.push_back({face.image("crop"), transform, opacity, is_whole(face)});
        }
        return all;
    }
};

}  // namespace

UNSHIMMER_NODE(Paste)

}  // namespace unshimmer::face
