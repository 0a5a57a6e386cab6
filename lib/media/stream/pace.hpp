#pragma once

#include <optional>

#include "lib/media/stream/options.hpp"

namespace unshimmer::media {

/// Tells a camera from a recording by how its frames arrive. A camera sends a second of video in each second, and a
/// recording comes as fast as it is made or copied.
class Pace {
public:
    explicit Pace(Clock::time_point opened) : opened_(opened) {}

    /// `time_s` is on the stream's own clock.
    void add(double time_s, Clock::time_point arrival);

    /// The sender was made to wait, so what came last shows the reader's pace and not its own.
    void hold_up();

    /// Whether it has kept to the clock for a few seconds. That is final.
    bool is_real_time() const { return steady_periods_ >= periods_needed; }

    /// For a stream that has ended: whether it kept to the clock for as long as it lasted.
    bool seemed_real_time() const;

private:
    static constexpr int periods_needed = 2;

    /// Frames come in bursts, so each period is judged by the furthest that any of them was ahead of the clock.
    struct Period {
        Clock::time_point start;
        double lead_s;
    };

    Clock::time_point opened_;
    std::optional<double> first_time_s_;
    double sent_s_ = 0, taken_s_ = 0;
    std::optional<Period> period_, previous_;
    int steady_periods_ = 0;
    bool was_held_up_ = false;
};

}  // namespace unshimmer::media
