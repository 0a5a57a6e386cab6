#pragma once

#include <cstdint>
#include <optional>

#include "lib/recognise/search.hpp"

namespace unshimmer::recognise {

/// Shares an error rate among any number of looks and one last answer (alpha spending). Look k gets
/// 1 / ((k + 1) (k + 2)) of it. Those shares sum to under a half, and the last answer gets the rest.
class Spending {
public:
    double next_share() const { return 1 / ((looks_ + 2) * (looks_ + 3)); }
    double rest() const { return 0.5 + 1 / (looks_ + 2); }
    void spend() { ++looks_; }

private:
    double looks_ = 0;
};

/// Answers for one track while it goes on, and at its end. Each of the searcher's rates holds for all of those answers
/// together, by the union bound. The searcher and the scene must outlast it.
class SequentialSearch {
public:
    SequentialSearch(const Searcher& searcher, const Scene& scene, std::size_t top)
        : searcher_(searcher), scene_(scene), top_(top) {}
    SequentialSearch(const SequentialSearch&) = delete;
    SequentialSearch& operator=(const SequentialSearch&) = delete;

    /// Takes a sighting of some of the track's frames. Gives a finding only if it is news: the first firm answer, or a
    /// match after the person was ruled out.
    std::optional<Finding> look(const Sighting& part);

    /// Takes the sighting of the whole track. An earlier match stands if this one is inconclusive, and the two are
    /// inconclusive if it rules the person out. The finding may point into this object.
    Finding end(const Sighting& whole);

private:
    bool has_matched() const { return firm_ && firm_->verdict.decision == Decision::match; }

    const Searcher& searcher_;
    const Scene& scene_;
    std::size_t top_;
    Spending false_matches_, misses_;
    std::optional<Finding> firm_;  ///< the latest that `look` gave
    Sighting firm_sighting_;
};

}  // namespace unshimmer::recognise
