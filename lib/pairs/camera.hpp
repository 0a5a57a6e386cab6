#pragma once

#include <opencv2/core/mat.hpp>

#include "lib/pairs/dice.hpp"

/// Cheap faults that both the restorers' pairs and the detector's scenes are given.
namespace unshimmer::pairs {

/// A picture moved by a smooth field of `rms_px` on each axis, with about `bumps` across. The field's mean is 0, so the
/// picture stays where its labels or its clean twin are.
cv::Mat wobbled(const cv::Mat& picture, double rms_px, int bumps, Dice& dice);

/// A CV_8UC3 picture with white noise of so many levels, the same in all channels unless it is `coloured`.
cv::Mat with_noise(const cv::Mat& picture, double levels, bool coloured, Dice& dice);

}  // namespace unshimmer::pairs
