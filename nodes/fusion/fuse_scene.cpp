// Averages whole frames, registered and weighted by where they are sharp. Every pixel is a weighted mean of filmed
// ones. A thing that moves is fused along its own motion where that can be followed, and is otherwise left as filmed.
// Frames from two sides of a cut are never mixed. A frame with no shimmer and no shake passes as it is.
//
// `frame` is each frame, fused over a sliding window and seen from the steady camera. `still` comes on a clip's last
// tick, and is fused from all over its longest shot. Both have the fields that `fuse` gives a face, and the image
// `unrounded`, as RGB floats.
//
// If a `tween-scene` node reads `tweens`, only key frames are fused, and `frame` has nothing between them.

#include <map>
#include <opencv2/core.hpp>
#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "lib/fusion/diagnosis.hpp"
#include "lib/fusion/flow.hpp"
#include "lib/fusion/key_frames.hpp"
#include "lib/fusion/spread_burst.hpp"
#include "lib/imaging/geometry.hpp"
#include "lib/imaging/pixels.hpp"
#include "tweening.hpp"

namespace unshimmer::fusion {
namespace {

constexpr int usual_window = 15;

Frame with_result(const Frame& frame, const Fused& fused, bool generated) {
    const cv::Mat picture = imaging::to_srgb(fused.light);
    return frame.with({{"image", imaging::converted(picture, frame.image().type())},
                       {"unrounded", picture},
                       {"noise", fused.noise},
                       {"support", fused.support},
                       {"shimmer", fused.shimmer_px},
                       {"fused", fused.used.size()},
                       {"generated", generated}});
}

/// Whether the steady camera sees a frame of `size` just as the real one did.
bool is_unshaken(const cv::Matx23d& view, cv::Size size) {
    constexpr double unseen_px = 0.5;
    return cv::norm(flow_of(view, size, {2, 2}), cv::NORM_INF) * std::max(size.width, size.height) < unseen_px;
}

bool shimmers(const Fused& fused) { return sureness_by_shimmer(evidence_of(fused, Subject::scene)) > 0; }

struct FuseScene {
    static constexpr auto name = "fuse-scene";
    static constexpr auto help = "Registers and averages whole frames.";

    Param<std::optional<int>> frames{"frames",
                                     std::nullopt,
                                     {1, 256},
                                     "how many frames to fuse: unless set, 15 for video and up to 128 for a still",
                                     "frames"};
    KeyEvery key_every;
    Input filmed{"frame", "frame", needs("image"), Input::optional};
    Input camera{"camera", "camera", needs("shot", "pose", "steady_pose"), Input::optional};
    Output video{"frame", "frame", adds("fused", "unrounded", "noise", "support", "shimmer")};
    Output still{"still", "frame", adds("fused", "unrounded", "noise", "support", "shimmer")};
    Output tweens{"tweens", "tweens"};

    struct Member {
        Exposure exposure;
        int shot;
        cv::Matx23d pose, steady_pose;
        bool generated;
    };

    struct State {
        KeyFrames keys;
        std::map<std::int64_t, Member> window;  ///< by tick
        std::int64_t ticks_read = 0;
        SpreadBurst latest, longest;  ///< of the shots
        int shot = 0;
        Frame last;
        bool generated = false;
    };

    bool for_video = true, for_still = true;
    int most_apart = 1;  ///< two keys, in frames

    void setup(Call& call) {
        for_video = call.is_read(video);
        for_still = call.is_read(still);
        if (call.is_read(tweens)) most_apart = key_every.within(window_length());
    }

    int window_length() const { return for_video ? frames->value_or(usual_window) : 1; }

    /// It always looks ahead, to know the clip's last tick.
    Window window() const { return {0, std::max(1, window_length() / 2 + most_apart - 1)}; }

    SpreadBurst empty_burst() const { return SpreadBurst(frames->value_or(0)); }
    State open(Call&) const {
        return {.keys = {most_apart, Subject::scene}, .latest = empty_burst(), .longest = empty_burst()};
    }

    void process(State& state, Call& call) const {
        const bool in_sight = !call.get(camera).is_nothing();
        if (for_video && in_sight) call.set(video, window_length() > 1 ? fused(state, call) : call.get(filmed));
        if (for_still && in_sight) gather(state, call);
        if (for_still && call.future() == 0 && state.shot > 0) call.set(still, finished(state));
    }

    void slide(State& state, Call& call) const {
        const std::int64_t tick = call.tick();
        for (state.ticks_read = std::max(state.ticks_read, tick); state.ticks_read <= tick + call.future();
             ++state.ticks_read) {
            const int ahead = int(state.ticks_read - tick);
            const Value &frame = call.get(filmed, ahead), &seen = call.get(camera, ahead);
            if (seen.is_nothing()) continue;
            state.window.emplace(state.ticks_read, Member{{{frame.image()}, Effort::video, Subject::scene},
                                                          seen.get<int>("shot"),
                                                          seen.get<cv::Matx23d>("pose"),
                                                          seen.get<cv::Matx23d>("steady_pose"),
                                                          is_generated(frame)});
        }
        state.window.erase(state.window.begin(), state.window.lower_bound(tick - (window_length() - 1) / 2));
    }

    Burst burst_at(const State& state, std::int64_t tick) const {
        const Member& anchor = state.window.at(tick);
        const cv::Matx23d from_result = imaging::inverse(anchor.steady_pose);
        Burst burst;
        for (const auto& [when, member] : state.window) {
            const bool is_near = when >= tick - (window_length() - 1) / 2 && when <= tick + window_length() / 2;
            if (!is_near || member.shot != anchor.shot) continue;
            burst.add(when, member.exposure, member.generated, when == tick);
            burst.exposures.back().view = imaging::compose(member.pose, from_result);
        }
        return burst;
    }

    /// Nothing, if it is left to `tween-scene`.
    Frame fused(State& state, Call& call) const {
        slide(state, call);
        const std::int64_t tick = call.tick();
        const Frame& frame = call.get(filmed);
        const auto bursts = [&](std::int64_t anchor) { return burst_at(state, anchor); };
        const auto has_air = [&](std::int64_t key) { return shimmers(state.keys.key(key, bursts).fused); };
        const Member& own = state.window.at(tick);
        const bool unshaken =
            is_unshaken(imaging::compose(own.pose, imaging::inverse(own.steady_pose)), frame.image().size());

        if (const std::optional<Tween> tween = state.keys.tween(tick, bursts)) {
            if (unshaken && !has_air(tween->before.tick) && !has_air(tween->after.tick)) return frame;
            call.set(tweens, Value::list({TweenPlan{*tween, frame}.to_value()}));
            return {};
        }
        const KeyFrames::Key& key = state.keys.key(tick, bursts);
        if (key.ticks.size() == 1 || (unshaken && !has_air(tick))) return frame;
        return with_result(frame, key.fused, key.generated);
    }

    void end_shot(State& state) const {
        if (state.latest.length() > state.longest.length()) state.longest = state.latest;
        state.latest = empty_burst();
    }

    void gather(State& state, Call& call) const {
        const int shot = call.get(camera).get<int>("shot");
        if (std::exchange(state.shot, shot) != shot) end_shot(state);
        state.last = call.get(filmed);
        state.latest.add(state.last.image(), call.get(camera).get<cv::Matx23d>("pose"));
        state.generated = state.generated || is_generated(state.last);
    }

    Frame finished(State& state) const {
        end_shot(state);
        const SpreadBurst::Still made = state.longest.still();
        const Frame anchor = state.last.with({{"image", made.anchor}, {"generated", state.generated}});
        return made.fused ? with_result(anchor, *made.fused, state.generated) : anchor;
    }
};

}  // namespace

UNSHIMMER_NODE(FuseScene)

}  // namespace unshimmer::fusion
