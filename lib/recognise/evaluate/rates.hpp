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

/// How many independent trials are worth as much as these, which come in groups that succeed or fail together, as the
/// pairs of one probe do.
double independent_trials(std::span<const int> hits, std::span<const int> trials);

/// Wilson's interval for such groups.
Rate rate_of_groups(std::span<const int> hits, std::span<const int> trials);

/// The lowest threshold that no more than `rate` of the scores reach. A score reaches a threshold that it equals.
float threshold_for(std::vector<float> scores, double rate);

std::size_t count_reaching(std::span<const float> scores, float threshold);

/// The share of `trials` that reach the threshold which `rate` of the `impostors` reach; `genuine` has the scores of
/// those that have any. That threshold is itself an estimate, from as many `independent` impostors, and the interval
/// allows for both errors (Zou and Donner's MOVER, 2008).
Rate rate_at(std::span<const float> genuine, std::size_t trials, const std::vector<float>& impostors, double rate,
             double independent);

/// The rate for each of `comparisons`, such that the chance of any false accept among them is at most `rate`.
/// This is the union bound, which holds however the comparisons are related.
constexpr double rate_for_each(double rate, std::size_t comparisons) { return rate / static_cast<double>(comparisons); }

}  // namespace unshimmer::recognise
