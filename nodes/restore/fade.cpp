// Fades each restored face to its fused one, as far as `screen` took its `trust` away. A face with no trust becomes the
// fused one, which is not generated. The two lists have the same faces in the same order.

#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::restore {
namespace {

Face faded(const Face& restored, const Face& fused) {
    const double trust = restored.get<double>("trust");
    if (trust == 1 || !is_ok(restored)) return restored;
    if (trust == 0 || !is_ok(fused) || !is_generated(restored)) return fused;
    const cv::Mat crop = imaging::checked_crop(restored.image("crop"));
    const cv::Mat under = imaging::resample(imaging::checked_crop(fused.image("crop")), crop.size());
    return restored.with("crop", imaging::clamped(crop * trust + under * (1 - trust)));
}

struct Fade {
    static constexpr auto name = "fade";
    static constexpr auto help = "Fades each generated face to the fused one, where it is not to be trusted.";

    Input restored{"faces", "faces", needs("crop", "trust")};
    Input fused{"fused", "faces", needs("crop")};
    Output faces{"faces", "faces"};

    void process(Call& call) const {
        std::vector<Face> all = call.get(restored).items();
        if (call.get(fused).size() != all.size())
            throw std::runtime_error(
                "`faces` and `fused` have different numbers of faces; take both from one `screen`");
        for (std::size_t i = 0; i < all.size(); ++i) all[i] = faded(all[i], call.get(fused).at(i));
        call.set(faces, all);
    }
};

}  // namespace

UNSHIMMER_NODE(Fade)

}  // namespace unshimmer::restore
