// Makes the frames that `fuse-scene` left between its key frames. Each is a blend of the finished keys before and after
// it, as the steady camera sees them from here. A thing that neither key shows in its place is left as filmed.

#include <unshimmer/plugin.hpp>

#include "tweening.hpp"

namespace unshimmer::fusion {
namespace {

struct TweenScene {
    static constexpr auto name = "tween-scene";
    static constexpr auto help = "Makes the frames between key frames from the sharpened keys.";

    KeyEvery key_every;
    Input keys{"frame", "frame", needs("image"), Input::optional};
    Input tweens{"tweens", "tweens", {}, Input::optional};
    Output frame{"frame", "frame"};

    Window window() const { return key_every.reach(); }

    void process(Call& call) const {
        if (call.get(tweens).size() == 0) return call.set(frame, call.get(keys));
        const TweenPlan plan = TweenPlan::from(call.get(tweens).at(0));
        const Frame &before = at_key(call, keys, plan.tween.before), &after = at_key(call, keys, plan.tween.after);
        const cv::Mat filmed = plan.filmed.image();
        const Frame& nearer = plan.is_nearer_before() ? before : after;
        call.set(frame,
                 plan.filmed.with(
                     {{"image", plan.tween.blend(before.image(), after.image(), filmed, filmed.size(), filmed.type())},
                      {"fused", nearer["fused"]},
                      {"shimmer", nearer["shimmer"]},
                      {"generated", is_generated(before) || is_generated(after) || is_generated(plan.filmed)}}));
    }
};

}  // namespace

UNSHIMMER_NODE(TweenScene)

}  // namespace unshimmer::fusion
