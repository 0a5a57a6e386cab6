#include <fmt/format.h>

#include "answering_sink.hpp"

namespace unshimmer::recognise {
namespace {

/// Lists the closest people for each track, and decides on the first of them.
struct Identify : AnsweringSink {
    static constexpr auto name = "identify";
    static constexpr auto help = "Searches a gallery for each face.";

    Param<int> top{"top", 5, {1, 1e6}, "how many candidates to list for each track"};

    void setup(Call& call) { searcher = load_people(call); }

    std::size_t candidates() const override { return top; }

    Value record_of(const Finding& finding) const override {
        std::vector<Value> people;
        people.reserve(finding.hits.size());
        for (const Hit& hit : finding.hits)
            people.push_back(with_scores(Value::record({{"name", hit.entry->name}}), hit));
        return track_record(finding, "not-in-gallery").with("candidates", people);
    }

    Value finish(Call& call) const {
        for (const Scene& scene : scenes()) {
            if (scene.read && !scene.has_faces) call.warn(fmt::format("{}: {}", scene.file, why_empty(scene)));
        }
        return provenance(searcher->gallery())
            .with("tracks", list_tracks ? Value(answered_tracks()) : Value(answered_count()));
    }
};

}  // namespace
UNSHIMMER_NODE(Identify)
}  // namespace unshimmer::recognise
