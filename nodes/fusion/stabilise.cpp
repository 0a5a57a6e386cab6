// Follows a camera's shake, pan, roll and zoom, and smooths its path. `camera` has each frame's `shot`, which a cut
// raises by one, its `pose`, and the `steady_pose` on the smoothed path. A pose takes the pixels of the shot's first
// frame to this one's. `frame` is the frame as the steady camera sees it; past its edge the nearest pixel repeats.

#include <map>
#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "lib/fusion/camera.hpp"
#include "lib/imaging/geometry.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::fusion {
namespace {

struct Stabilise {
    static constexpr auto name = "stabilise";
    static constexpr auto help = "Follows the camera's movement, and smooths its path.";

    Param<int> smoothing{"smoothing",
                         20,
                         {0, 250},
                         "the camera's path is smoothed over this long to each side; 0 keeps its shake",
                         "frames"};
    Input filmed{"frame", "frame", needs("image")};
    Output stable{"frame", "frame"};
    Output camera{"camera", "camera", adds("shot", "pose", "steady_pose")};

    struct State {
        CameraTracker tracker;
        std::map<std::int64_t, CameraTracker::Sighting> path;  ///< by tick
        std::int64_t ticks_read = 0;
    };

    bool gives_frames = true;

    void setup(Call& call) { gives_frames = call.is_read(stable); }
    Window window() const { return {0, smoothing}; }
    static State open(Call&) { return {}; }

    void process(State& state, Call& call) const {
        const std::int64_t tick = call.tick();
        for (state.ticks_read = std::max(state.ticks_read, tick); state.ticks_read <= tick + call.future();
             ++state.ticks_read) {
            const Frame& ahead = call.get(filmed, int(state.ticks_read - tick));
            if (!ahead.is_nothing()) state.path[state.ticks_read] = state.tracker.next(ahead.image());
        }
        state.path.erase(state.path.begin(), state.path.lower_bound(tick - smoothing));

        const auto [pose, shot] = state.path.at(tick);
        std::vector<cv::Matx23d> poses;
        std::size_t now = 0;
        for (const auto& [when, seen] : state.path) {
            if (when == tick) now = poses.size();
            if (seen.shot == shot) poses.push_back(seen.pose);
        }
        const cv::Matx23d steady_pose = poses.size() > 1 ? smoothed_pose(poses, now, smoothing / 2.5) : pose;
        call.set(camera, Value::record({{"shot", shot}, {"pose", pose}, {"steady_pose", steady_pose}}));
        if (gives_frames)
            call.set(stable, steady_pose == pose ? call.get(filmed) : turned(call.get(filmed), pose, steady_pose));
    }

    static Frame turned(const Frame& frame, const cv::Matx23d& from, const cv::Matx23d& to) {
        const cv::Mat image = frame.image();
        const cv::Mat moved = imaging::warp(image, imaging::compose(to, imaging::inverse(from)), image.size());
        return frame.with("image", imaging::converted(moved, image.type()));
    }
};

}  // namespace

UNSHIMMER_NODE(Stabilise)

}  // namespace unshimmer::fusion
