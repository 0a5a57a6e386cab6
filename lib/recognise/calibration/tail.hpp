#pragma once

#include <vector>

namespace unshimmer::recognise {

/// One side of a distribution, as that of a Gaussian. `spread` is negative for the lower side.
struct Tail {
    double centre = 0;
    double spread = 1;

    /// The Gaussian that agrees with these values at `rate` and at ten times that.
    static Tail upper(std::vector<float> values, double rate);
    static Tail lower(std::vector<float> values, double rate);

    /// The value beyond which this share lies, and the reverse.
    double value_at(double rate) const;
    double rate_beyond(double value) const;

    /// Up to a constant. On the other side of the centre it stays at its peak, so a ratio of two never turns back.
    double log_density(double value) const;
};

}  // namespace unshimmer::recognise
