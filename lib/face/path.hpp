#pragma once

#include <cstdint>
#include <deque>

#include "lib/face/detection.hpp"

namespace unshimmer::face {

/// Where one face was in each of a run of frames.
class Path {
public:
    /// How many frames on each side `smoothed` looks at.
    static constexpr int reach = 4;

    Path(std::int64_t frame, const Detection& face);

    std::int64_t first_frame() const { return first_frame_; }
    std::int64_t last_frame() const { return first_frame_ + std::ssize(points_) - 1; }

    /// Adds a later frame. The frames in between are interpolated.
    void extend(std::int64_t frame, const Detection& face);

    /// Ends this path at `last`, and gives the part from a later frame, `first`, on.
    Path split(std::int64_t last, std::int64_t first);

    /// The box in a later frame, if the face goes on as it has been going.
    cv::Rect2f predicted(std::int64_t frame) const;

    /// A frame's face, steadied by a straight line through the frames on both sides of it, so that it does not lag.
    /// A face that does not move is returned exactly.
    Detection smoothed(std::int64_t frame) const;

    /// Frees what `smoothed` needs only for frames before this one.
    void forget_before(std::int64_t frame);

private:
    const Coordinates& at(std::int64_t frame) const { return points_[frame - first_frame_]; }

    std::int64_t first_frame_;
    std::deque<Coordinates> points_;
};

}  // namespace unshimmer::face
