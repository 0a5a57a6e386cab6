#pragma once

#include <algorithm>
#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "lib/fusion/tween.hpp"

/// What the nodes that fuse key frames share with those that make the frames between.
namespace unshimmer::fusion {

/// The parameter that both nodes of such a pair have, and that must be the same in both.
struct KeyEvery {
    Param<int> frames{"key_every",
                      8,
                      {1, 16},
                      "fuse and restore only frames up to this far apart, and blend those between from them; 1 works "
                      "on every frame",
                      "frames"};

    /// Every frame between two keys must be in the bursts of both.
    int within(int burst_length) const { return std::clamp((burst_length - 1) / 2, 1, *frames); }

    /// How far from a frame between them its keys can be.
    Window reach() const { return {frames - 1, frames - 1}; }
};

/// One item of a `tweens` list.
struct TweenPlan {
    Tween tween;
    Value filmed;  ///< the face or the frame that is to be made

    Value to_value() const { return Value::opaque(type, std::make_shared<TweenPlan>(*this)); }

    static TweenPlan from(const Value& value) {
        const auto plan = value.as_opaque<TweenPlan>(type);
        if (!plan) throw std::invalid_argument("`tweens` must come from `fuse` or `fuse-scene`");
        return *plan;
    }

    bool is_nearer_before() const { return 2 * tween.own.tick <= tween.before.tick + tween.after.tick; }

private:
    static constexpr auto type = "unshimmer.tween";
};

/// What an input has for one of a tween's keys.
inline const Value& at_key(const Call& call, const Input& port, const Tween::Part& key) {
    const auto offset = static_cast<int>(key.tick - call.tick());
    if (offset < -call.past() || offset > call.future())
        throw std::runtime_error("key_every: it is less than that of the node that fused; give both the same");
    return call.get(port, offset);
}

}  // namespace unshimmer::fusion
