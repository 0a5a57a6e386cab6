// Sharpens each crop by as much as it is blurred and as its noise allows. Both are judged from the crop, and from the
// `noise`, `support` and `shimmer` that `fuse` gives it. A sharp crop passes unchanged. `blur` is the blur that was
// found, as a Gaussian's deviation in the frame's pixels.

#include <unshimmer/plugin.hpp>

#include "burst.hpp"
#include "sharpening.hpp"

namespace unshimmer::fusion {
namespace {

struct Deconvolve {
    static constexpr auto name = "deconvolve";
    static constexpr auto help = "Estimates each crop's blur, and undoes it with a linear filter.";

    Sharpening sharpening{"wiener"};  // recognisers read a face better through one filter
    Param<std::string> subject{"subject", "face", one_of("face", "scene"),
                               "what the crops show: a sharp scene has more fine detail than a sharp face"};
    Param<bool> fused_only{"fused_only", false, "leave alone what `fuse` had only one frame of, such as a picture"};
    EachFace faces{needs("crop"), adds("blur")};

    void setup(Call& call) { sharpening.setup(call); }

    Face process(const Face& face) const {
        if (fused_only && !face.has("fused")) return face;
        const Shot shot = shot_of(face);
        const auto [crop, blur_px] =
            sharpening(shot.crop, face, *subject == "face" ? Subject::face : Subject::scene, shot.native_share());
        return face.with({{"crop", crop}, {"blur", blur_px}, {"noise", {}}, {"support", {}}});
    }
};

}  // namespace

UNSHIMMER_NODE(Deconvolve)

}  // namespace unshimmer::fusion
