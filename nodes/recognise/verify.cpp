#include "answering_sink.hpp"

namespace unshimmer::recognise {
namespace {

/// Takes every entry of the gallery for one person, and answers whether any track of the run is that person.
/// A gallery with no faces, like a run with none, gives `inconclusive` and the reason.
///
/// The tracks of files share one false-match rate, so none is decided until all are known. With `events`, or from a
/// live source, each has the rate to itself and is announced.
struct Verify : AnsweringSink {
    static constexpr auto name = "verify";
    static constexpr auto help = "Decides whether any of the faces is the person in a gallery.";
    static constexpr auto no_match = "no-match";

    bool rate_is_per_track = false;

    void setup(Call& call) { searcher = load(Index::Names::are_one_person, call); }

    std::size_t candidates() const override { return 1; }

    Value record_of(const Finding& finding) const override {
        return with_scores(track_record(finding, no_match), finding.closest());
    }

    void process(std::size_t& scene, Call& call) override {
        rate_is_per_track = rate_is_per_track || is_watching(call);
        rate_is_per_track ? AnsweringSink::process(scene, call) : gather(scene, call);
    }

    Value finish(Call& call) const {
        Verification answer = searcher->verify(scenes(), decisive());
        if (call.ending() == Ending::stopped && answer.verdict.decision != Decision::match) {
            answer.verdict.decision = Decision::inconclusive;
            answer.verdict.reason = "the run was stopped, and nobody matched in the part that was read";
        }
        std::vector<Value> tracks;
        tracks.reserve(answer.findings.size());
        for (const Finding& finding : answer.findings) tracks.push_back(record_of(finding));
        std::ranges::copy(answered_tracks(), std::back_inserter(tracks));

        const Value summary = with_verdict(provenance(searcher->gallery()), answer.verdict, no_match);
        const bool lists = list_tracks || !rate_is_per_track || !tracks.empty();
        return with_scores(summary, answer.hit)
            .with({{"rate_per", rate_is_per_track ? Value("track") : Value()},
                   {"tracks", lists ? Value(tracks) : Value(answered_count())}});
    }
};

}  // namespace
UNSHIMMER_NODE(Verify)
}  // namespace unshimmer::recognise
