#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "lib/recognise/calibration/calibration.hpp"

namespace unshimmer::recognise {

enum class Decision { match, no_match, inconclusive };

struct Verdict {
    Decision decision = Decision::inconclusive;
    std::optional<float> threshold;
    std::string reason;
};

/// The parts of the two error rates that one of several answers for a track may use.
struct Shares {
    double false_match = 1, miss = 1;
};

/// One score, and what bears on its meaning.
struct Comparison {
    float score = 0;
    Standing probe, reference;
    std::size_t one_of = 1;        ///< how many comparisons had the chance to give this answer
    std::optional<Shares> shares;  ///< if its track may be answered more than once
};

/// Turns scores into decisions.
struct Decider {
    double false_match_rate = 0.01;  ///< for a whole answer, however many comparisons it takes
    std::shared_ptr<const Calibration> calibration;
    std::optional<float> threshold;  ///< overrides the calibration and both rates
    double miss_rate = 0.01;

    Standing standing_of(const Signature& face) const;

    /// The score from which a comparison is a match.
    Estimate<float> threshold_of(const Comparison& comparison) const;

    /// The chance that the reference's own person scores no higher.
    double miss_chance(const Comparison& comparison) const;

    /// Whether that chance is within a share of the miss rate.
    bool rules_out(double miss_chance, double share) const {
        return miss_chance < 1 && miss_chance <= miss_rate * share;
    }

    std::optional<double> likelihood_ratio(const Comparison& comparison) const;

    /// `miss_chance` is that of whoever is sought, who need not be this comparison's reference.
    Decision decision(const Comparison& closest, double miss_chance) const;
    Verdict verdict(const Comparison& closest, double miss_chance) const;
};

}  // namespace unshimmer::recognise
