#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "nodes/recognise/calibration.hpp"

namespace unshimmer::recognise {

enum class Decision { match, no_match, inconclusive };

struct Verdict {
    Decision decision = Decision::inconclusive;
    std::optional<float> threshold;
    std::string reason;
};

/// One score, and what bears on its meaning.
struct Comparison {
    float score = 0;
    float probe_blur = 0;
    float reference_blur = 0;
    std::size_t one_of = 1;  ///< how many comparisons had the chance to give this answer
};

/// Turns scores into decisions.
struct Judge {
    double false_accept_rate = 0.01;  ///< for a whole answer, however many comparisons it takes
    std::optional<Calibration> calibration;
    std::optional<float> threshold;  ///< overrides both

    /// The score from which a comparison is a match, where that is known.
    std::optional<float> threshold_of(const Comparison& comparison) const;

    Verdict verdict(const Comparison& comparison) const;
};

}  // namespace unshimmer::recognise
