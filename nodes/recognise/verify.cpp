#include "deciding_sink.hpp"

namespace unshimmer::recognise {
namespace {

/// Takes every entry of the gallery for one person, and answers whether any track of the run is that person.
/// A gallery with no faces, like a run with none, gives `inconclusive` and the reason.
struct Verify : DecidingSink {
    static constexpr auto name = "verify";
    static constexpr auto help = "Decides whether any of the faces is the person in a gallery.";
    static constexpr auto no_match = "no-match";

    std::optional<Searcher> searcher;

    void setup(Call& call) { searcher = load(Index::Names::are_one_person, call); }

    Value finish(Call& call) const {
        Verification answer = searcher->verify(scenes());
        if (call.ending() == Ending::stopped && answer.verdict.decision != Decision::match) {
            answer.verdict.decision = Decision::inconclusive;
            answer.verdict.reason = "the run was stopped, and nobody matched in the part that was read";
        }
        std::vector<Value> tracks;
        tracks.reserve(answer.findings.size());
        for (const Finding& finding : answer.findings) {
            tracks.push_back(with_scores(track_record(finding, no_match), finding.closest()));
        }
        const Value summary = with_verdict(provenance(searcher->gallery()), answer.verdict, no_match);
        return with_scores(summary, answer.hit).with("tracks", tracks);
    }
};

}  // namespace
UNSHIMMER_NODE(Verify)
}  // namespace unshimmer::recognise
