#pragma once

#include <opencv2/core/mat.hpp>

#include "nodes/fusion/blur.hpp"

namespace unshimmer::fusion {

/// Estimates a crop's blur from its own spectrum, and undoes as much of it as its noise allows, by a Wiener filter in
/// linear light. A sharp crop is returned as it is.
///
/// `crop` is CV_32FC3, sRGB from 0 to 1. `noise` is `Fused::noise`; without it the noise is taken to be white, and less
/// is dared. `native_share` is the frame's pixels in one of the crop's. `amount` scales the blur's logarithm.
cv::Mat deconvolve(const cv::Mat& crop, const cv::Mat& noise, double native_share, Subject subject = Subject::face,
                   double amount = 1);

}  // namespace unshimmer::fusion
