#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "lib/media/warn.hpp"

namespace unshimmer::media {

/// Gathers a video's decoding faults into stretches, and reports each stretch once with where it lies.
class DamageLog {
public:
    DamageLog(std::string name, Warn report) : name_(std::move(name)), report_(std::move(report)) {}

    void fault(const std::string& cause);

    /// A fault that was met while the file was probed, at an unknown frame. It is reported if no other is.
    void unplaced_fault(std::string cause) { unplaced_cause_ = std::move(cause); }

    void frame(std::int64_t index, double time_s);

    /// The faults that are not reported yet had an innocent cause.
    void forget_latest() { stretch_.reset(); }

    /// Reports what is left.
    void finish();

private:
    struct Place {
        std::int64_t frame = 0;
        double time_s = 0;
    };
    struct Stretch {
        Place from;
        std::string cause;
        int clean_frames = 0;
    };

    void report(const std::string& extent);

    std::string name_;
    Warn report_;
    Place now_;
    std::optional<Stretch> stretch_;
    std::string unplaced_cause_;
    int stretches_ = 0;
};

}  // namespace unshimmer::media
