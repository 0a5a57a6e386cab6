// Averages each face with others of its track, registered and weighted by where they are sharp. It invents nothing:
// every pixel is a weighted mean of filmed ones. Frames that repeat another, and parts of frames that show another
// pose, expression or person, are left out.
//
// `faces` has each frame's faces, fused over a sliding window. `stills` has one face for each track, on the tick of its
// last, from the track's best frames. `fused` counts the frames in a crop, `support` what each part of it is
// worth in frames, `noise` is a sample of its error, and `shimmer` is how far the frames had to be bent, in its pixels.
//
// If a `tween` node reads `tweens`, only key frames are fused, and a large blurred face's crop is made smaller. The
// faces between the keys have the status `between`, so the nodes up to `tween` spend nothing on them.

#include <map>
#include <unshimmer/plugin.hpp>

#include "burst.hpp"
#include "kit/face_records.hpp"
#include "lib/imaging/in_parallel.hpp"
#include "tweening.hpp"

namespace unshimmer::fusion {
namespace {

/// A small face is bent most by the air, and costs least to fuse.
constexpr int usual_window = 9, small_face_window = 25, small_crop_px = 128;

struct Fuse {
    static constexpr auto name = "fuse";
    static constexpr auto help = "Registers and averages the frames of each track.";

    Param<std::optional<int>> frames{"frames",
                                     std::nullopt,
                                     {1, 256},
                                     "how many frames to fuse: unless set, 25 for a small face in video, 9 for a "
                                     "larger one, and up to 64 for a still",
                                     "frames"};
    Param<std::optional<bool>> wants_video{
        "video", std::nullopt, "fuse every frame's faces; unless set, it does so unless only the stills are read"};
    Param<std::optional<bool>> wants_stills{"stills", std::nullopt,
                                            "make a still of each track; unless set, only if a node takes them"};
    Param<int> poses{
        "poses", 1, {1, 16}, "the most stills for a head that turns or talks; `combine` makes them one again"};
    KeyEvery key_every;
    Input found{"faces", "faces", needs("crop", "track", "last", "frame", "time")};
    Output faces{"faces", "faces", adds("fused", "noise", "support", "shimmer")};
    Output stills{"stills", "faces",
                  adds("still", "fused", "noise", "support", "shimmer", "frames_used", "frames_rejected", "first_frame",
                       "last_frame", "best_frame", "first_time", "last_time", "best_time")};
    Output tweens{"tweens", "tweens"};

    /// Of the open tracks.
    struct State {
        std::map<int, SlidingBurst> windows;
        std::map<int, BestBurst> best;
        std::int64_t ticks_read = 0;
    };

    bool for_video = true, for_stills = true;
    int most_apart = 1;  ///< two keys, in frames

    void setup(Call& call) {
        for_stills = wants_stills->value_or(call.is_read(stills));
        for_video = wants_video->value_or(call.is_read(faces) || !call.is_read(stills));
        if (call.is_read(tweens)) most_apart = key_every.within(window_length());
    }

    int window_length() const { return for_video ? frames->value_or(small_face_window) : 1; }

    int window_for(const Face& face) const {
        return frames->value_or(face.image("crop").cols > small_crop_px ? usual_window : small_face_window);
    }

    /// The past is in the state, in a smaller form.
    Window window() const { return {0, window_length() / 2 + most_apart - 1}; }

    State open(Call&) const { return {}; }

    void process(State& state, Call& call) const {
        const bool is_picture = call.tick() == 0 && call.future() == 0;
        call.set(faces, window_length() == 1 || is_picture ? call.get(found) : fused(state, call));
        if (for_stills) call.set(stills, finished(state, call));
    }

    Value fused(State& state, Call& call) const {
        for (state.ticks_read = std::max(state.ticks_read, call.tick());
             state.ticks_read <= call.tick() + call.future(); ++state.ticks_read) {
            for (const Face& face : call.get(found, int(state.ticks_read - call.tick())).items()) {
                if (!is_ok(face)) continue;
                state.windows.try_emplace(face.get<int>("track"), most_apart).first->second.add(state.ticks_read, face);
            }
        }
        std::vector<Face> all = call.get(found).items();
        const std::int64_t tick = call.tick();
        for (auto& [track, burst] : state.windows) burst.forget_before(tick - (window_length() - 1) / 2);
        std::vector<Value> plans(all.size());
        imaging::in_parallel(all.size(), [&](std::size_t i) {
            if (!is_ok(all[i])) return;
            const auto [face, tween] = state.windows.at(all[i].get<int>("track")).at(tick, window_for(all[i]));
            all[i] = tween ? face.with("status", face::between_status) : face;
            if (tween) plans[i] = TweenPlan{*tween, face}.to_value();
        });
        std::erase_if(plans, std::mem_fn(&Value::is_nothing));
        call.set(tweens, plans);
        for (const Face& face : all) {
            if (face.get<bool>("last")) state.windows.erase(face.get<int>("track"));
        }
        return all;
    }

    std::vector<Face> finished(State& state, Call& call) const {
        std::vector<Face> all;
        for (const Face& face : call.get(found).items()) {
            const auto track = state.best.try_emplace(face.get<int>("track"), frames->value_or(0)).first;
            track->second.add(face);
            if (!face.get<bool>("last")) continue;
            std::ranges::move(track->second.stills(poses), std::back_inserter(all));
            state.best.erase(track);
        }
        return all;
    }
};

}  // namespace

UNSHIMMER_NODE(Fuse)

}  // namespace unshimmer::fusion
