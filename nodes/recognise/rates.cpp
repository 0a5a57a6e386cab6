#include "nodes/recognise/rates.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

namespace unshimmer::recognise {

Rate rate_of(double hits, double trials) {
    if (trials <= 0) return {};
    constexpr double z = 1.959964;
    const double share = hits / trials;
    const double centre = (hits + z * z / 2) / (trials + z * z);
    const double reach = z * std::sqrt(trials * share * (1 - share) + z * z / 4) / (trials + z * z);
    return {share, std::clamp(centre - reach, 0.0, share), std::clamp(centre + reach, share, 1.0)};
}

Rate rate_of_groups(std::span<const int> hits, std::span<const int> trials) {
    const double total = std::accumulate(trials.begin(), trials.end(), 0.0);
    if (total <= 0) return {};
    const double share = std::accumulate(hits.begin(), hits.end(), 0.0) / total;
    double variance = 0;
    for (std::size_t i = 0; i < hits.size(); ++i) variance += std::pow((hits[i] - share * trials[i]) / total, 2);
    const double effective = variance > 0 ? std::min(total, share * (1 - share) / variance) : total;
    return rate_of(share * effective, effective);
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
