#include "nodes/recognise/judge.hpp"

#include <fmt/format.h>

#include "nodes/recognise/rates.hpp"

namespace unshimmer::recognise {

namespace {

/// Whether genuine pairs of this blur are known to miss so often that a low score says nothing.
bool misses_are_usual(const Cell& cell) {
    constexpr double fewest_matched = 0.4;
    return rate_of(cell.genuine_matched * cell.genuine_pairs, cell.genuine_pairs).high < fewest_matched;
}

std::string why_no_threshold(const Judge& judge, const Comparison& comparison) {
    if (!judge.calibration) {
        return "there is no calibration for this recogniser and method; make one with `evaluate --calibrate` and name "
               "it with --calibration, or give --threshold";
    }
    const Cell* cell = judge.calibration->cell(comparison.probe_blur, comparison.reference_blur);
    if (cell == nullptr) {
        return fmt::format(
            "too little evidence: the calibration has no faces as blurred as these ({:.3f} eye "
            "distances in the probe, {:.3f} in the reference)",
            comparison.probe_blur, comparison.reference_blur);
    }
    return fmt::format(
        "a false-accept rate of {:g} over {} comparison(s) needs {:.2g} for each, and the calibration "
        "measured down to {:.2g}; raise --far, calibrate on more people, or give --threshold",
        judge.false_accept_rate, comparison.one_of, rate_for_each(judge.false_accept_rate, comparison.one_of),
        ladder_rate(cell->thresholds.size() - 1));
}

}  // namespace

std::optional<float> Judge::threshold_of(const Comparison& comparison) const {
    if (threshold || !calibration) return threshold;
    const Cell* cell = calibration->cell(comparison.probe_blur, comparison.reference_blur);
    if (cell == nullptr) return std::nullopt;
    return cell->threshold(rate_for_each(false_accept_rate, comparison.one_of));
}

Verdict Judge::verdict(const Comparison& comparison) const {
    const std::optional<float> needed = threshold_of(comparison);
    if (!needed) return {Decision::inconclusive, needed, why_no_threshold(*this, comparison)};

    std::string which = threshold ? "the given threshold"
                                  : fmt::format("the threshold for a false-accept rate of {:g}", false_accept_rate);
    if (!threshold && comparison.one_of > 1) which += fmt::format(" over {} comparisons", comparison.one_of);
    if (comparison.score >= *needed) return {Decision::match, needed, "the score reaches " + which};
    if (!threshold) {
        const Cell& cell = *calibration->cell(comparison.probe_blur, comparison.reference_blur);
        if (misses_are_usual(cell)) {
            return {Decision::inconclusive, needed,
                    fmt::format("too little evidence: the score is below the threshold, but at this blur only {:.0f} % "
                                "of genuine pairs match",
                                100 * cell.genuine_matched)};
        }
    }
    return {Decision::no_match, needed, "the score is below " + which};
}

}  // namespace unshimmer::recognise
