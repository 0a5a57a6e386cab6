// Links a clip's detections into tracks, and steadies them. A track is in every frame from its first to the one that is
// marked `last`. Detections that join no track are dropped.

#include <unshimmer/plugin.hpp>

#include "kit/face_records.hpp"
#include "lib/face/tracker.hpp"

namespace unshimmer::face {
namespace {

constexpr TrackerSettings defaults;

struct Track {
    static constexpr auto name = "track";
    static constexpr auto help = "Follows each face through a clip, and drops detections that do not persist.";

    Param<double> start_score{"start_score", 0.8, {0, 1}, "the score that starts a track; less only continues one"};
    Param<int> persist{"persist", defaults.persist, {1, 30}, "how long a face must score that much", "frames"};
    Param<int> gap{"gap", defaults.gap, {0, 30}, "how long a tracked face may go unseen", "frames"};
    Input frame{"frame", "frame", needs("image")};
    Input found{"faces", "faces", needs("box", "landmarks", "score")};
    Output faces{"faces", "faces", adds("track", "last", "frame", "time", "side", "status", "reason", "opacity")};

    struct State {
        Tracker tracker;
        TrackLabels labels;
        int whole_track = 1;
    };

    TrackerSettings settings() const { return {float(start_score), persist, gap}; }

    Window window() const { return {0, Tracker::lookahead(settings())}; }

    State open(Call&) const { return {Tracker(settings())}; }

    void process(State& state, Call& call) const {
        call.set(faces, holds_whole_face(call.get(found)) ? whole(state, call) : linked(state, call));
    }

    /// Whole frames are one track for as long as they keep their size.
    std::vector<Face> whole(State& state, Call& call) const {
        const Value& next = call.get(frame, 1);
        const bool last = next.is_nothing() || next.image().size() != call.get(frame).image().size();
        const int track = last ? state.whole_track++ : state.whole_track;
        return {state.labels.labelled(call.get(found).at(0), track, last, call.get(frame), call)};
    }

    std::vector<Face> linked(State& state, Call& call) const {
        read_ahead(state.tracker, call);
        const double pixel_aspect = pixel_aspect_of(call.get(frame));
        std::vector<Face> tracked;
        for (const auto& [face, track, last, fade] : state.tracker.take(call.tick())) {
            const Face record = record_of(face, pixel_aspect, fade);
            tracked.push_back(state.labels.labelled(record, track, last, call.get(frame), call));
        }
        return tracked;
    }

    void read_ahead(Tracker& tracker, Call& call) const {
        while (tracker.frames_added() <= call.tick() + call.future()) {
            const auto offset = int(tracker.frames_added() - call.tick());
            if (offset < 0 || call.get(frame, offset).is_nothing() || call.get(found, offset).is_nothing()) {
                tracker.skip();
            } else {
                tracker.add(call.get(frame, offset).image(), detections_of(call.get(found, offset)),
                            call.get(frame, offset).get_or("duration", 0.0));
            }
        }
        if (call.future() < window().future) tracker.end_clip();
    }
};

}  // namespace

UNSHIMMER_NODE(Track)

}  // namespace unshimmer::face
