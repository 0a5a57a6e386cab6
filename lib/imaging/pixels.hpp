#pragma once

#include <opencv2/core/mat.hpp>

/// Pictures are grey or RGB, of 8 or 16 bits or of floats from 0 to 1. A result may share its argument's pixels.
namespace unshimmer::imaging {

/// The deviation that is white in an uncertainty map, as a share of white.
inline constexpr double white_spread = 32 / 255.0;

/// The value of white at a depth, such as CV_16U. It never depends on what a picture holds.
double white_of(int depth);

/// A picture as another type, such as CV_32FC3 or CV_16UC1. Whole numbers are rounded and saturated.
cv::Mat converted(const cv::Mat& picture, int type);

/// A picture as floats, with the same channels.
cv::Mat to_float(const cv::Mat& picture);

/// A face's `crop` as it is. Throws if it is not RGB floats of about 0 to 1, since any plugin may have made it.
cv::Mat checked_crop(const cv::Mat& crop);

/// BT.601 luma, as CV_32FC1.
cv::Mat luma(const cv::Mat& picture);

/// A float picture held to the range 0 to 1.
cv::Mat clamped(const cv::Mat& picture);

/// The sRGB curve and its inverse, to 1e-5. Both give floats, and clamp what they are given.
cv::Mat to_linear(const cv::Mat& picture);
cv::Mat to_srgb(const cv::Mat& linear);

/// The gain that lifts a dark picture's highlights to mid-grey, and 1 for any other. Networks learned on ordinary
/// exposures, and would find nothing in 12 bits stored in 16.
double exposure_gain(const cv::Mat& picture);

/// The value that `share` of a float picture's values lie below.
float quantile(const cv::Mat& values, double share);

/// 0 up to `low`, 1 from `high` on, and a smooth step between them.
constexpr float ramp(float value, float low, float high) {
    const float t = value <= low ? 0 : value >= high ? 1 : (value - low) / (high - low);
    return t * t * (3 - 2 * t);
}

}  // namespace unshimmer::imaging
