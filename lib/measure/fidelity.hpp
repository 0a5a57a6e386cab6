#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

/// Pictures are grey or RGB, of 8 or 16 bits. The two of a pair are of one size.
namespace unshimmer::measure {

/// What `psnr` gives for equal pictures, so that a mean stays finite.
constexpr double highest_psnr_db = 100;

/// The peak signal-to-noise ratio over R, G and B, in decibels.
double psnr(const cv::Mat& picture, const cv::Mat& reference);

/// Structural similarity (Wang, Bovik, Sheikh and Simoncelli 2004) of the luma, with no downsampling.
/// Nothing if the pictures are smaller than its window of 11 px.
std::optional<double> ssim(const cv::Mat& picture, const cv::Mat& reference);

/// How colour becomes one channel. Published figures depend on it.
enum class Luma {
    grey,   ///< MATLAB's rgb2gray, from 0 to 255
    ycbcr,  ///< BT.601's Y, from 16 to 235
};

/// A picture's luma as CV_64FC1 on the scale of 8 bits, rounded to the picture's own depth.
cv::Mat luma_levels(const cv::Mat& picture, Luma kind);

}  // namespace unshimmer::measure
