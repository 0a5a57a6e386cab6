#pragma once

#include <opencv2/core/mat.hpp>

#include "nodes/pairs/dice.hpp"

namespace unshimmer::pairs {

/// An aligned face at `size` px, with a flip, a detector's error in aligning, another exposure, saturation and haze,
/// and now and then no colour. `amount` scales all but the flip, and 0 only resamples. Both pictures are CV_8UC3.
cv::Mat augmented(const cv::Mat& face, int size, double amount, Dice& dice);

}  // namespace unshimmer::pairs
