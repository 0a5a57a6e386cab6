#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

/// A camera's shake, pan, roll and zoom. A pose takes the pixels of a shot's first frame to those of a later one.
namespace unshimmer::fusion {

/// Finds each frame's pose from the picture as a whole, so that things that move in it do not count.
class CameraTracker {
public:
    struct Sighting {
        cv::Matx23d pose = cv::Matx23d::eye();
        int shot = 0;  ///< from 1. A cut starts the next
    };

    /// Of a clip's next frame, which may have any depth.
    Sighting next(const cv::Mat& image);

private:
    struct Seen {
        std::vector<cv::Mat> levels;  ///< of luma, coarsest first
        cv::Matx23d pose = cv::Matx23d::eye();
    };

    /// Frames are compared with one key frame for as long as they are like it, so that errors do not add up.
    Seen key_, last_;
    cv::Size size_;
    int shot_ = 0;
};

/// The pose of a steady camera at `poses[now]`: that of a straight line through the poses round it, weighted by a
/// Gaussian of `sigma` frames. An even pan is followed exactly, even at a clip's ends.
cv::Matx23d smoothed_pose(std::span<const cv::Matx23d> poses, std::size_t now, double sigma);

}  // namespace unshimmer::fusion
