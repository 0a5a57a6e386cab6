#include "lib/recognise/sequential_search.hpp"

#include <fmt/format.h>

namespace unshimmer::recognise {

std::optional<Finding> SequentialSearch::look(const Sighting& part) {
    if (has_matched() || !part.signature) return {};
    const Shares shares{false_matches_.next_share(), misses_.next_share()};
    false_matches_.spend();
    // This depends on the face's quality and not on its score, so the bound holds for each run of qualities.
    if (searcher_.could_rule_out(*part.signature, shares.miss)) misses_.spend();

    Finding finding = searcher_.search(scene_, part, top_, shares);
    const Decision decision = finding.verdict.decision;
    if (decision == Decision::inconclusive || (firm_ && decision == Decision::no_match)) return {};
    if (firm_) finding.revises = firm_->verdict.decision;
    firm_sighting_ = part;
    finding.sighting = &firm_sighting_;
    return firm_ = finding;
}

Finding SequentialSearch::end(const Sighting& whole) {
    Finding finding = searcher_.search(scene_, whole, top_, Shares{false_matches_.rest(), misses_.rest()});
    if (!firm_) return finding;

    Verdict& verdict = finding.verdict;
    if (has_matched() && verdict.decision == Decision::inconclusive) {
        Finding earlier = *firm_;
        earlier.revises.reset();
        earlier.verdict.reason += fmt::format("; this rests on a look at frame {}, as the whole track is inconclusive",
                                              firm_sighting_.last.frame);
        firm_sighting_.last = whole.last;
        return earlier;
    }
    if (has_matched() && verdict.decision == Decision::no_match && !searcher_.decider().threshold) {
        verdict.decision = Decision::inconclusive;
        verdict.reason = fmt::format(
            "a look at frame {} gave a match, and the whole track rules it out; the track may show two people",
            firm_sighting_.last.frame);
    }
    if (verdict.decision != firm_->verdict.decision ||
        (has_matched() && !searcher_.is_one_person(finding.hits.front(), firm_->hits.front())))
        finding.revises = firm_->verdict.decision;
    return finding;
}

}  // namespace unshimmer::recognise
