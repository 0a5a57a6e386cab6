#pragma once

#include <opencv2/core/mat.hpp>

#include "lib/fusion/diagnosis.hpp"

namespace unshimmer::fusion {

struct Deconvolved {
    cv::Mat crop;
    double blur_px = 0;  ///< the blur that it had, as a Gaussian's deviation in the frame's pixels
};

/// Estimates a crop's blur from its own spectrum, and undoes as much of it as its noise allows, by a Wiener filter in
/// linear light. A sharp crop is returned as it is. It is CV_32FC3, sRGB from 0 to 1. `amount` scales the logarithm of
/// the blur's transfer function.
Deconvolved deconvolve(const cv::Mat& crop, const Evidence& evidence, double amount = 1);

}  // namespace unshimmer::fusion
