#pragma once

#include <cstdint>
#include <opencv2/core.hpp>

namespace unshimmer::degrade {

/// A camera's mount, which shakes and pans. A shake also rolls and zooms the picture a little.
class Mount {
public:
    /// `shake_px` is the deviation on each axis, and `pan_px` how far the camera turns to the right in each frame.
    Mount(cv::Size size, double shake_px, double pan_px, std::uint64_t seed);

    /// How far from its own place a pixel looks in this frame, as a function of that place.
    cv::Matx23d offset() const;

    void advance();

private:
    cv::Vec4d drawn();

    cv::Size size_;
    double shake_px_, pan_px_;
    cv::RNG random_;
    cv::Vec4d jolt_;  ///< along x and y, roll and zoom, each with a variance of 1
    int frame_ = 0;
};

}  // namespace unshimmer::degrade
