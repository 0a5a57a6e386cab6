#include <fmt/format.h>

#include "deciding_sink.hpp"

namespace unshimmer::recognise {
namespace {

/// Lists the closest people for each track, and decides on the first of them.
struct Identify : DecidingSink {
    static constexpr auto name = "identify";
    static constexpr auto help = "Searches a gallery for each face.";

    Param<int> top{"top", 5, {1, 1e6}, "how many candidates to list for each track"};

    std::optional<Searcher> searcher;

    void setup(Call& call) { searcher = load_people(call); }

    Value finish(Call& call) const {
        std::vector<Value> tracks;
        for (const Scene& scene : scenes()) {
            if (scene.read && scene.sightings.empty()) call.warn(fmt::format("{}: {}", scene.file, why_empty(scene)));
            for (const Finding& finding : searcher->identify(scene, top)) {
                std::vector<Value> candidates;
                candidates.reserve(finding.hits.size());
                for (const Hit& hit : finding.hits) {
                    candidates.push_back(with_scores(Value::record({{"name", hit.entry->name}}), hit));
                }
                tracks.push_back(track_record(finding, "not-in-gallery").with("candidates", candidates));
            }
        }
        return provenance(searcher->gallery()).with("tracks", tracks);
    }
};

}  // namespace
UNSHIMMER_NODE(Identify)
}  // namespace unshimmer::recognise
