#pragma once

#include <limits>

#include "lib/media/video/timeline.hpp"

namespace unshimmer::media {

/// Puts the packets of a stream that is carried beside the video on the output's clock, and says which of them to keep.
class SideTiming {
public:
    static constexpr std::int64_t from_the_first = std::numeric_limits<std::int64_t>::min();

    /// The output's time 0 is at `shift_s` on the stream's clock. What is shown before `first_pts`, on the output's
    /// clock and in the stream's time base, is left out.
    SideTiming(const AVStream& stream, double shift_s, std::int64_t first_pts);

    /// Takes each packet in turn. False for one that is left out: it comes too early, the input's edit list cuts it,
    /// or it is a frame that depends on such a one.
    bool admit(AVPacket& packet);

    /// Whether a frame that the input shows was left out, because it could not have been decoded.
    bool lost_frames() const { return lost_frames_; }

private:
    void restamp(AVPacket& packet);

    const AVStream* stream_;
    Timeline timeline_;
    std::int64_t shift_;
    std::int64_t first_pts_;
    std::int64_t key_pts_ = from_the_first;  ///< of the last key frame that was kept
    bool awaits_key_ = false;
    bool lost_frames_ = false;
};

}  // namespace unshimmer::media
