#include "lib/recognise/evaluate/rates.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

namespace unshimmer::recognise {

constexpr double z = 1.959964;

Rate rate_of(double hits, double trials) {
    if (trials <= 0) return {};
    const double share = hits / trials;
    const double centre = (hits + z * z / 2) / (trials + z * z);
    const double reach = z * std::sqrt(trials * share * (1 - share) + z * z / 4) / (trials + z * z);
    return {share, std::clamp(centre - reach, 0.0, share), std::clamp(centre + reach, share, 1.0)};
}

namespace {

double sum_of(std::span<const int> counts) { return std::accumulate(counts.begin(), counts.end(), 0.0); }

}  // namespace

double independent_trials(std::span<const int> hits, std::span<const int> trials) {
    const double total = sum_of(trials);
    if (total <= 0) return 0;
    const double share = sum_of(hits) / total;
    double variance = 0;
    for (std::size_t i = 0; i < hits.size(); ++i) variance += std::pow((hits[i] - share * trials[i]) / total, 2);
    return variance > 0 ? std::min(total, share * (1 - share) / variance) : total;
}

Rate rate_of_groups(std::span<const int> hits, std::span<const int> trials) {
    const double independent = independent_trials(hits, trials);
    return rate_of(independent * sum_of(hits) / std::max(sum_of(trials), 1.0), independent);
}

Rate rate_at(std::span<const float> genuine, std::size_t trials, const std::vector<float>& impostors, double rate,
             double independent) {
    const auto reaching = [&](double share) {
        return rate_of(static_cast<double>(count_reaching(genuine, threshold_for(impostors, share))),
                       static_cast<double>(trials));
    };
    // The share of these impostors that reach the true threshold is binomial.
    const double reach = z * std::sqrt(rate * (1 - rate) / std::max(independent, 1.0));
    const double one = 1 / std::max<double>(impostors.size(), 1);
    const Rate found = reaching(rate);
    // Unless a few impostors are expected beyond it, the true threshold may lie anywhere above them all.
    const double strictest = rate * independent >= 2.5 ? reaching(std::max(rate - reach, 0.0)).value : 0,
                 laxest = reaching(rate + reach + one).value;
    return {found.value, std::max(0.0, found.value - std::hypot(found.value - found.low, found.value - strictest)),
            std::min(1.0, found.value + std::hypot(found.high - found.value, laxest - found.value))};
}

float threshold_for(std::vector<float> scores, double rate) {
    const auto allowed = static_cast<std::size_t>(rate * static_cast<double>(scores.size()) + 1e-9);
    if (allowed >= scores.size()) return std::numeric_limits<float>::lowest();
    std::ranges::nth_element(scores, scores.begin() + allowed, std::greater{});
    return std::nextafter(scores[allowed], std::numeric_limits<float>::max());
}

std::size_t count_reaching(std::span<const float> scores, float threshold) {
    return std::ranges::count_if(scores, [=](float score) { return score >= threshold; });
}

}  // namespace unshimmer::recognise
