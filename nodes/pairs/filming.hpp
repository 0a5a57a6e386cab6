#pragma once

#include <opencv2/core/mat.hpp>

#include "nodes/pairs/dice.hpp"

namespace unshimmer::pairs {

/// A face as a restorer meets it in use: filmed from afar by `turbulence`, for some frames that `fuse` makes one. It is
/// put back where the clean face is, as aligning would. Both pictures are square and CV_8UC3.
cv::Mat filmed_and_fused(const cv::Mat& face, Dice& dice);

}  // namespace unshimmer::pairs
