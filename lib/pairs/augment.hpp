#pragma once

#include <opencv2/core/mat.hpp>

#include "lib/pairs/dice.hpp"

namespace unshimmer::pairs {

/// An aligned face at `size` px, with a flip, a detector's error in aligning, another exposure, saturation and haze,
/// and now and then no colour. `amount` scales all but the flip, and 0 only resamples. Both pictures are CV_8UC3.
cv::Mat augmented(const cv::Mat& face, int size, double amount, Dice& dice);

/// Somebody new: `face` with the eyes, the nose, the mouth or several of them from `donor`, in its own complexion, and
/// with other proportions. All three are CV_8UC3, on the FFHQ template, and of one size.
cv::Mat new_identity(const cv::Mat& face, const cv::Mat& donor, Dice& dice);

}  // namespace unshimmer::pairs
