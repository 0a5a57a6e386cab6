// Lets a track be answered before it ends. Now and then it adds the track's latest faces again, all on one tick, as a
// short track whose `look_at` is the real one's number. A method makes a still of that as of any track, and `combine`
// takes it out of the faces again. Unless `events` is set, only a live source's tracks are looked at.

#include <deque>
#include <map>
#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "kit/looks.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/recognise/look_schedule.hpp"

namespace unshimmer::recognise {
namespace {

struct Look {
    static constexpr auto name = "look";
    static constexpr auto help = "Repeats the latest faces of a track that is still going on, for an early answer.";

    Param<bool> events{"events", false, "answer for each track as soon as it can be, as for a live source"};
    Input found{"faces", "faces", needs("crop", "track", "last")};
    Output faces{"faces", "faces", adds("look_at")};

    struct Track {
        LookSchedule schedule;
        std::deque<Face> latest;
    };
    using OpenTracks = std::map<int, Track>;

    OpenTracks open(Call& /*call*/) const { return {}; }

    void process(OpenTracks& tracks, Call& call) const {
        std::vector<Face> all = call.get(found).items();
        for (const Face& face : call.get(found).items()) {
            if (face.get<bool>("last")) {
                tracks.erase(face.get<int>("track"));
            } else if (is_ok(face) && (events || face.has("live"))) {
                add_look_if_due(tracks[face.get<int>("track")], face, all);
            }
        }
        call.set(faces, all);
    }

    static void add_look_if_due(Track& track, const Face& face, std::vector<Face>& all) {
        const cv::Mat crop = imaging::checked_crop(face.image("crop"));
        track.latest.push_back(face);
        while (track.latest.size() > LookSchedule::most_frames(crop)) track.latest.pop_front();
        for (std::size_t left = std::min(track.schedule.add(crop), track.latest.size()); left > 0; --left)
            all.push_back(as_look(track.latest[track.latest.size() - left], left == 1));
    }
};

}  // namespace
UNSHIMMER_NODE(Look)
}  // namespace unshimmer::recognise
