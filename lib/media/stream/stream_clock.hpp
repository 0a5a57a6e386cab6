#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "lib/media/stream/options.hpp"

namespace unshimmer::media {

/// One clock for a live stream, whose sender starts its own again whenever it restarts. An outage takes as long on it
/// as it did in the world.
class StreamClock {
public:
    /// The next stamp is a new connection's.
    void restart() { restarts_ = last_.has_value(); }

    /// Whether a stamp cannot follow the last one on the sender's clock.
    bool jumps(double stamp_s, Clock::time_point arrival) const {
        if (!last_ || restarts_) return false;
        const double step_s = stamp_s + shift_s_ - last_->time_s;
        return step_s < -most_reordering_s || step_s > Seconds(arrival - last_->arrival).count() + slack_s;
    }

    /// Takes the stamp of each frame, as it is sent.
    void follow(double stamp_s, Clock::time_point arrival) {
        if (last_ && restarts_)
            shift_s_ = last_->time_s + std::max(Seconds(arrival - last_->arrival).count(), most_reordering_s) - stamp_s;
        restarts_ = false;
        last_ = {stamp_s + shift_s_, arrival};
    }

    /// Whether sound with this stamp belongs to the latest frames.
    bool is_near(double stamp_s) const {
        return last_ && !restarts_ && std::abs(stamp_s + shift_s_ - last_->time_s) < slack_s;
    }

    /// What is added to the sender's stamps.
    double shift_s() const { return shift_s_; }

private:
    static constexpr double most_reordering_s = 0.5, slack_s = 10;

    struct Moment {
        double time_s;
        Clock::time_point arrival;
    };

    std::optional<Moment> last_;
    double shift_s_ = 0;
    bool restarts_ = false;
};

}  // namespace unshimmer::media
