#pragma once

#include <cstdint>
#include <optional>

#include "lib/media/video/libav.hpp"

namespace unshimmer::media {

/// Makes a stream's timestamps rise strictly, and leaves those that do as they are.
class Timeline {
public:
    explicit Timeline(AVRational time_base) : second_(av_rescale_q(1, {1, 1}, time_base)) {}

    /// A missing stamp follows on from the last. So does a clock that starts again, as in recordings joined end to end.
    std::int64_t next(std::int64_t stamp, std::int64_t duration) {
        std::int64_t time = stamp == AV_NOPTS_VALUE ? end_ : stamp + offset_;
        if (last_ && time < *last_ - second_ / 2) {
            offset_ += end_ - time;
            time = end_;
        }
        if (last_ && time <= *last_) time = *last_ + 1;
        last_ = time;
        end_ = time + duration;
        return time;
    }

    bool has_begun() const { return last_.has_value(); }

    /// What is added to stamps, since their clock last started again.
    std::int64_t offset() const { return offset_; }

private:
    std::int64_t second_;
    std::int64_t offset_ = 0;
    std::int64_t end_ = 0;
    std::optional<std::int64_t> last_;
};

}  // namespace unshimmer::media
