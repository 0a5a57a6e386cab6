// Averages whole frames, registered and weighted by where they are sharp. Every pixel is a weighted mean of filmed
// ones. A thing that moves is fused along its own motion where that can be followed, and is otherwise left as filmed.
// Frames from two sides of a cut are never mixed. A frame with no shimmer and no shake passes as it is.
//
// `frame` is each frame, fused over a sliding window and seen from the steady camera. `still` comes on a clip's last
// tick, and is fused from all over its longest shot. Both have the fields that `fuse` gives a face, and the image
// `unrounded`, as RGB floats.

#include <map>
#include <opencv2/core.hpp>
#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "lib/fusion/diagnosis.hpp"
#include "lib/fusion/flow.hpp"
#include "lib/fusion/spread_burst.hpp"
#include "lib/imaging/geometry.hpp"
#include "lib/imaging/pixels.hpp"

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

/// Whether there is neither shimmer nor shake to take out of the anchor.
bool is_calm(const Fused& fused, const Exposure& anchor) {
    constexpr double unseen_px = 0.5;
    const cv::Size size = anchor.size();
    const double shake_px =
        cv::norm(flow_of(anchor.view, size, {2, 2}), cv::NORM_INF) * std::max(size.width, size.height);
    return shake_px < unseen_px && sureness_by_shimmer(evidence_of(fused, Subject::scene)) == 0;
}

struct FuseScene {
    static constexpr auto name = "fuse-scene";
    static constexpr auto help = "Registers and averages whole frames.";

    Param<std::optional<int>> frames{"frames",
                                     std::nullopt,
                                     {1, 256},
                                     "how many frames to fuse: unless set, 15 for video and up to 128 for a still",
                                     "frames"};
    Input filmed{"frame", "frame", needs("image"), Input::optional};
    Input camera{"camera", "camera", needs("shot", "pose", "steady_pose"), Input::optional};
    Output video{"frame", "frame", adds("fused", "unrounded", "noise", "support", "shimmer")};
    Output still{"still", "frame", adds("fused", "unrounded", "noise", "support", "shimmer")};

    struct Member {
        Exposure exposure;
        int shot;
        cv::Matx23d pose;
        bool generated;
    };

    struct State {
        std::map<std::int64_t, Member> window;  ///< by tick
        std::int64_t ticks_read = 0;
        SpreadBurst latest, longest;  ///< of the shots
        int shot = 0;
        Frame last;
        bool generated = false;
    };

    bool for_video = true, for_still = true;

    void setup(Call& call) {
        for_video = call.is_read(video);
        for_still = call.is_read(still);
    }

    int window_length() const { return for_video ? frames->value_or(usual_window) : 1; }

    /// It always looks ahead, to know the clip's last tick.
    Window window() const { return {0, std::max(1, window_length() / 2)}; }

    SpreadBurst empty_burst() const { return SpreadBurst(frames->value_or(0)); }
    State open(Call&) const { return {.latest = empty_burst(), .longest = empty_burst()}; }

    void process(State& state, Call& call) const {
        const bool in_sight = !call.get(camera).is_nothing();
        if (for_video && in_sight) call.set(video, window_length() > 1 ? fused(state, call) : call.get(filmed));
        if (for_still && in_sight) gather(state, call);
        if (for_still && call.future() == 0 && state.shot > 0) call.set(still, finished(state));
    }

    Frame fused(State& state, Call& call) const {
        const std::int64_t tick = call.tick();
        for (state.ticks_read = std::max(state.ticks_read, tick); state.ticks_read <= tick + call.future();
             ++state.ticks_read) {
            const int ahead = int(state.ticks_read - tick);
            const Value &frame = call.get(filmed, ahead), &seen = call.get(camera, ahead);
            if (seen.is_nothing()) continue;
            state.window.emplace(state.ticks_read, Member{{{frame.image()}, Effort::video, Subject::scene},
                                                          seen.get<int>("shot"),
                                                          seen.get<cv::Matx23d>("pose"),
                                                          is_generated(frame)});
        }
        state.window.erase(state.window.begin(), state.window.lower_bound(tick - (window_length() - 1) / 2));

        const cv::Matx23d from_result = imaging::inverse(call.get(camera).get<cv::Matx23d>("steady_pose"));
        std::vector<Exposure> exposures;
        std::size_t anchor = 0;
        bool generated = false;
        for (const auto& [when, member] : state.window) {
            if (member.shot != state.window.at(tick).shot) continue;
            if (when == tick) anchor = exposures.size();
            exposures.emplace_back(member.exposure).view = imaging::compose(member.pose, from_result);
            generated = generated || member.generated;
        }
        if (exposures.size() == 1) return call.get(filmed);
        const Fused result = fuse(exposures, anchor, Effort::video, Subject::scene);
        return is_calm(result, exposures[anchor]) ? call.get(filmed) : with_result(call.get(filmed), result, generated);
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
