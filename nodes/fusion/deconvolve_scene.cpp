// Sharpens each frame that `fuse-scene` has fused, if the scene shimmers. Any other frame passes unchanged.

#include <unshimmer/plugin.hpp>

#include "lib/imaging/pixels.hpp"
#include "sharpening.hpp"

namespace unshimmer::fusion {
namespace {

struct DeconvolveScene {
    static constexpr auto name = "deconvolve-scene";
    static constexpr auto help = "Undoes the blur of each fused frame with a linear filter.";

    Sharpening sharpening{"filter"};
    Input fused{"frame", "frame", needs("image")};
    Output sharp{"frame", "frame"};

    void setup(Call& call) { sharpening.setup(call); }

    void process(Call& call) const {
        const Frame& frame = call.get(fused);
        if (!frame.has("unrounded")) return call.set(sharp, frame);
        const cv::Mat picture = sharpening(frame.image("unrounded"), frame, Subject::scene).crop;
        call.set(sharp, frame.with({{"image", imaging::converted(picture, frame.image().type())},
                                    {"unrounded", {}},
                                    {"noise", {}},
                                    {"support", {}}}));
    }
};

}  // namespace

UNSHIMMER_NODE(DeconvolveScene)

}  // namespace unshimmer::fusion
