#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lib/fusion/fusion.hpp"

namespace unshimmer::fusion {

/// Frames from all over one shot, however long it is, for a still of its scene. Frames that lie far apart see unrelated
/// air, so their mean is nearer the true geometry than that of neighbours.
class SpreadBurst {
public:
    /// Keeps `frames` frames; for 0, as many as are worth their time and memory.
    explicit SpreadBurst(int frames) : frames_(frames) {}

    /// Adds the shot's next frame, with its pose as `CameraTracker` gives it. The image is shared.
    void add(const cv::Mat& image, const cv::Matx23d& pose);

    std::int64_t length() const { return length_; }

    struct Still {
        std::optional<Fused> fused;  ///< nothing, if there is only the anchor
        cv::Mat anchor;              ///< the frame that decides where moving things are
    };

    /// The scene as the camera's mean pose shows it. There must be a frame.
    Still still() const;

private:
    struct Member {
        std::int64_t number;
        cv::Mat image;
        cv::Matx23d pose;
    };

    std::size_t frames_;
    std::vector<Member> members_;
    std::int64_t length_ = 0;
};

}  // namespace unshimmer::fusion
