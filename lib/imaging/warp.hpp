#pragma once

#include <opencv2/core/mat.hpp>

namespace unshimmer::imaging {

/// The `size` pixels that `transform` takes a picture to, as floats with the picture's channels. It is bicubic, so it
/// may overshoot 0 and 1, and it low-passes first where it shrinks. Past the picture's edge the nearest pixel repeats.
/// The cost follows the part of the picture that is used.
cv::Mat warp(const cv::Mat& picture, const cv::Matx23d& transform, cv::Size size);

/// The pixels that such a warp reads. Where it misses the picture, these are the nearest ones.
cv::Rect source_of(cv::Size picture, const cv::Matx23d& transform, cv::Size size);

/// A CV_8UC1 mask for that warp: 255 where a pixel came from inside the picture, and 0 where it is fill.
cv::Mat validity(cv::Size picture, const cv::Matx23d& transform, cv::Size size);

/// A picture at another size, of the same type: averaged over areas to shrink, and bicubic to enlarge.
cv::Mat resample(const cv::Mat& picture, cv::Size size);

/// A float picture under a Gaussian. A wide one is applied to a smaller copy, so no `sigma` is slow.
cv::Mat blurred(const cv::Mat& picture, double sigma);

}  // namespace unshimmer::imaging
