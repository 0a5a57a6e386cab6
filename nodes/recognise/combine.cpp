#include <unshimmer/plugin.hpp>

#include "kit/embedding_value.hpp"
#include "kit/looks.hpp"

namespace unshimmer::recognise {
namespace {

/// Gives one face for each track again, after `fuse` has made a still of each of its `poses`. That is the first still,
/// with an `embedding` that combines them all by their quality. `other_poses` lists the frames of each further still.
/// The stills that `look` caused go to `looks`, and not to `faces`.
struct Combine {
    static constexpr auto name = "combine";
    static constexpr auto help = "Combines the descriptions of a track's poses.";

    Input stills{"faces", "faces", needs("embedding")};
    Output faces{"faces", "faces", adds("other_poses")};
    Output looks{"looks", "looks"};

    static Face combined_track(std::span<const Face> poses) {
        std::vector<Signature> signatures;
        std::vector<Value> frames;
        bool generated = false;
        for (const Face& pose : poses) {
            if (!pose.has("embedding")) continue;
            signatures.push_back(signature_in(pose["embedding"]));
            if (pose.has("pose")) frames.push_back(pose["frames_used"]);
            generated = generated || is_generated(pose);
        }
        if (frames.empty() || !poses[0].has("embedding")) return poses[0];
        return poses[0].with(
            {{"embedding", embedding_value(combined(signatures), recogniser_in(poses[0]["embedding"]))},
             {"other_poses", frames},
             {"generated", generated}});
    }

    void process(Call& call) const {
        const std::vector<Face> all = call.get(stills).items();
        std::vector<Face> tracks, early;
        for (auto first = all.begin(); first != all.end();) {
            const auto next = std::find_if_not(first + 1, all.end(), [](const Face& face) { return face.has("pose"); });
            const Face still = combined_track({first, next});
            is_look(still) ? early.push_back(from_look(still)) : tracks.push_back(still);
            first = next;
        }
        call.set(faces, tracks);
        call.set(looks, early);
    }
};

}  // namespace
UNSHIMMER_NODE(Combine)
}  // namespace unshimmer::recognise
