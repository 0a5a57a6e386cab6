// Sharpens each crop by as much as it is blurred and as its noise allows. Both are measured in the crop, and in the
// `noise` that `fuse` gives it. A sharp crop passes unchanged. `blur` is the blur that was found, as a Gaussian's
// deviation in the frame's pixels.

#include <unshimmer/plugin.hpp>

#include "burst.hpp"
#include "lib/fusion/deconvolution.hpp"

namespace unshimmer::fusion {
namespace {

struct Deconvolve {
    static constexpr auto name = "deconvolve";
    static constexpr auto help = "Estimates each crop's blur, and undoes it with a linear filter.";

    Param<double> amount{"amount", 1.0, {0, 2}, "how much of the estimated blur to undo"};
    Param<std::string> subject{"subject", "face", one_of("face", "scene"),
                               "what the crops show: a sharp scene has more fine detail than a sharp face"};
    Param<bool> fused_only{"fused_only", false, "leave alone what `fuse` had only one frame of, such as a picture"};
    EachFace faces{needs("crop"), adds("blur")};

    Face process(const Face& face) const {
        if (fused_only && !face.has("fused")) return face;
        const Shot shot = shot_of(face);
        const Evidence evidence{shot.native_share(), face.get_or("noise", cv::Mat()), face.get_or("shimmer", 0.0),
                                *subject == "face" ? Subject::face : Subject::scene};
        const auto [crop, blur_px] = deconvolve(shot.crop, evidence, amount);
        return face.with({{"crop", crop}, {"blur", blur_px}, {"noise", {}}});
    }
};

}  // namespace

UNSHIMMER_NODE(Deconvolve)

}  // namespace unshimmer::fusion
