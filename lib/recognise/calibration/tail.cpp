#include "lib/recognise/calibration/tail.hpp"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>

#include "lib/recognise/evaluate/rates.hpp"

namespace unshimmer::recognise {
namespace {

constexpr double least_spread = 1e-3;

double deviations_at(double rate) {
    return std::numbers::sqrt2 * boost::math::erfc_inv(2 * std::clamp(rate, 1e-100, 1 - 1e-12));
}

}  // namespace

Tail Tail::upper(std::vector<float> values, double rate) {
    const double nearer_rate = std::min(10 * rate, 0.5);
    const double near = threshold_for(values, nearer_rate), far = threshold_for(std::move(values), rate);
    const double spread = std::max((far - near) / (deviations_at(rate) - deviations_at(nearer_rate)), least_spread);
    return {far - spread * deviations_at(rate), spread};
}

Tail Tail::lower(std::vector<float> values, double rate) {
    for (float& value : values) value = -value;
    const Tail mirrored = upper(std::move(values), rate);
    return {-mirrored.centre, -mirrored.spread};
}

double Tail::value_at(double rate) const { return centre + spread * deviations_at(rate); }

double Tail::rate_beyond(double value) const { return std::erfc((value - centre) / spread / std::numbers::sqrt2) / 2; }

double Tail::log_density(double value) const {
    return -std::pow(std::max((value - centre) / spread, 0.0), 2) / 2 - std::log(std::abs(spread));
}

}  // namespace unshimmer::recognise
