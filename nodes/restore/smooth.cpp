// Keeps a person the same along a track: each generated crop is averaged with those of the frames round it, wherever
// they show the same pose and expression. Nearer frames count for more, and so do those with more `trust`.

#include <algorithm>
#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/restore/smoothing.hpp"

namespace unshimmer::restore {
namespace {

constexpr int most_frames = 25;

struct Smooth {
    static constexpr auto name = "smooth";
    static constexpr auto help = "Averages each generated face with its track's, so that its features do not change.";

    Param<int> frames{"frames", most_frames, {1, 256}, "how many frames to average; over 25 counts as 25", "frames"};
    EachFace faces{needs("crop", "raw", "track")};

    int reach() const { return std::min(*frames, most_frames) / 2; }

    Window window() const { return {reach(), reach()}; }

    Face process(const Face& face, Call& call) const {
        if (!is_generated(face)) return face;
        const std::vector<Neighbour> neighbours = neighbours_of(face.get<int>("track"), call);
        if (neighbours.empty()) return face;
        return face.with("crop", smoothed(imaging::checked_crop(face.image("crop")), face.image("raw"), neighbours));
    }

    std::vector<Neighbour> neighbours_of(int track, const Call& call) const {
        std::vector<Neighbour> neighbours;
        for (int offset = -call.past(); offset <= call.future(); ++offset) {
            const float nearness = std::min(1.0F, 2 - 2.0F * std::abs(offset) / (reach() + 1));
            for (const Face& other : call.get(faces.in, offset).items()) {
                if (offset == 0 || other.get<int>("track") != track || !is_ok(other) || !is_generated(other)) continue;
                neighbours.push_back({other.image("crop"), nearness * other.get_or("trust", 1.0F)});
            }
        }
        return neighbours;
    }
};

}  // namespace

UNSHIMMER_NODE(Smooth)

}  // namespace unshimmer::restore
