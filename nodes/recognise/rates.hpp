#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace unshimmer::recognise {

/// A measured share, and its 95 % confidence interval.
struct Rate {
    double value = 0;
    double low = 0;
    double high = 1;
};

/// Wilson's interval for independent trials. With no trials the share is 0, and anything is possible.
Rate rate_of(double hits, double trials);

/// The same for trials that come in groups which succeed or fail together, as the pairs of one probe do. The interval
/// widens by how much more the groups differ than independent trials would.
Rate rate_of_groups(std::span<const int> hits, std::span<const int> trials);

/// The lowest threshold that no more than `rate` of the scores reach. A score reaches a threshold that it equals.
float threshold_for(std::vector<float> scores, double rate);

std::size_t count_reaching(std::span<const float> scores, float threshold);

/// The rate for each of `comparisons`, such that the chance of any false accept among them is at most `rate`.
/// This is the union bound, which holds however the comparisons are related.
constexpr double rate_for_each(double rate, std::size_t comparisons) { return rate / static_cast<double>(comparisons); }

}  // namespace unshimmer::recognise
