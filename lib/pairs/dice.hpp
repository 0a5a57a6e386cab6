#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <numeric>
#include <opencv2/core.hpp>
#include <span>

namespace unshimmer::pairs {

/// Seeded random numbers that are the same with every standard library. Draw each in a statement of its own, or in a
/// braced list: C++ leaves the order of a call's arguments to the compiler.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : random_(seed) {}

    double uniform(double low = 0, double high = 1) { return random_.uniform(low, high); }
    double log_uniform(double low, double high) { return std::exp(uniform(std::log(low), std::log(high))); }
    double normal(double deviation) { return random_.gaussian(deviation); }
    bool chance(double probability) { return uniform() < probability; }

    /// From 0 to `count` - 1.
    std::size_t below(std::size_t count) { return random_(static_cast<unsigned>(count)); }

    template <class T>
    T one_of(std::initializer_list<T> choices) {
        return choices.begin()[below(choices.size())];
    }

    /// An index, as often as its weight says.
    std::size_t weighted(std::span<const double> weights) {
        double left = uniform(0, std::accumulate(weights.begin(), weights.end(), 0.0));
        for (std::size_t i = 0; i + 1 < weights.size(); ++i) {
            left -= weights[i];
            if (left < 0) return i;
        }
        return weights.size() - 1;
    }

    cv::RNG& generator() { return random_; }

private:
    cv::RNG random_;
};

}  // namespace unshimmer::pairs
