#include "lib/recognise/decider.hpp"

#include <fmt/format.h>

#include "lib/recognise/evaluate/rates.hpp"

namespace unshimmer::recognise {

namespace {

std::string percent(double rate) { return fmt::format("{:g} %", 100 * rate); }

std::string why_open(const Decider& decider) {
    const double lowest = decider.calibration->lowest_miss();
    if (lowest >= 1) return "the calibration rules nobody out, as it has too few people on two days";
    if (decider.miss_rate < lowest)
        return fmt::format("the calibration cannot vouch for a --miss under {:.2g}", lowest);
    return "too high to rule the person out, with pictures of this quality";
}

}  // namespace

Standing Decider::standing_of(const Signature& face) const {
    return calibration ? calibration->standing_of(face) : Standing{};
}

Estimate<float> Decider::threshold_of(const Comparison& comparison) const {
    if (threshold) return {threshold};
    if (!calibration) {
        return {.why_not =
                    "there is no calibration for this recogniser and model; make one with `unshimmer calibrate` and "
                    "name it with --calibration, or give --threshold"};
    }
    const double rate = false_match_rate * comparison.shares.value_or(Shares()).false_match;
    return calibration->threshold(comparison.probe, comparison.reference, rate_for_each(rate, comparison.one_of));
}

double Decider::miss_chance(const Comparison& comparison) const {
    return calibration ? calibration->miss_chance(comparison.probe, comparison.reference, comparison.score) : 1;
}

std::optional<double> Decider::likelihood_ratio(const Comparison& comparison) const {
    if (!calibration) return {};
    return calibration->likelihood_ratio(comparison.probe, comparison.reference, comparison.score);
}

Decision Decider::decision(const Comparison& closest, double miss_chance) const {
    const std::optional<float> needed = threshold_of(closest).value;
    if (!needed) return Decision::inconclusive;
    if (closest.score >= *needed) return Decision::match;
    return threshold || rules_out(miss_chance, closest.shares.value_or(Shares()).miss) ? Decision::no_match
                                                                                       : Decision::inconclusive;
}

Verdict Decider::verdict(const Comparison& closest, double miss_chance) const {
    const auto [needed, why_not] = threshold_of(closest);
    Verdict verdict{decision(closest, miss_chance), needed, why_not};
    if (!needed) return verdict;
    const bool matches = verdict.decision == Decision::match;
    const char* scope = closest.shares ? ", for each track, however often it is looked at" : "";
    if (threshold) {
        verdict.reason = matches ? "the score reaches the given threshold" : "the score is below the given threshold";
    } else if (matches) {
        const std::string among = closest.one_of > 1 ? fmt::format(", in any of {} comparisons,", closest.one_of) : "";
        verdict.reason = fmt::format("strangers of similar looks and quality score this high{} under {} of the time{}",
                                     among, percent(false_match_rate), scope);
    } else if (verdict.decision == Decision::no_match) {
        verdict.reason =
            fmt::format("the same person, on another day and at this quality, scores this low under {} of the time{}",
                        percent(miss_rate), scope);
    } else {
        verdict.reason = "the score is too low for a match, and " + why_open(*this);
    }
    return verdict;
}

}  // namespace unshimmer::recognise
