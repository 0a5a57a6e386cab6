#include "lib/media/stream/pace.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace unshimmer::media {

namespace {

constexpr Seconds period_length{1};
constexpr double most_drift_s = 0.1;  // from one period to the next
constexpr double most_lead_s = 1;     // over a stream too short for periods

}  // namespace

void Pace::add(double time_s, Clock::time_point arrival) {
    if (is_real_time()) return;
    first_time_s_ = first_time_s_.value_or(time_s);
    sent_s_ = time_s - *first_time_s_;
    taken_s_ = Seconds(arrival - opened_).count();
    const double lead_s = sent_s_ - taken_s_;
    if (period_ && arrival - period_->start < period_length) {
        period_->lead_s = std::max(period_->lead_s, lead_s);
        return;
    }
    const bool is_steady = period_ && previous_ && std::abs(period_->lead_s - previous_->lead_s) < most_drift_s;
    steady_periods_ = is_steady ? steady_periods_ + 1 : 0;
    previous_ = std::exchange(period_, Period{arrival, lead_s});
}

void Pace::hold_up() {
    was_held_up_ = true;
    period_.reset();
}

bool Pace::seemed_real_time() const {
    return is_real_time() || (!was_held_up_ && std::abs(sent_s_ - taken_s_) < std::min(most_lead_s, taken_s_));
}

}  // namespace unshimmer::media
