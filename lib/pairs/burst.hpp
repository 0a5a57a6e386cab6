#pragma once

#include <opencv2/core/mat.hpp>

#include "lib/fusion/diagnosis.hpp"
#include "lib/pairs/dice.hpp"

namespace unshimmer::pairs {

/// What the sharpening filter learns from: a fused picture, and the clean one. Both are CV_32FC3.
struct FusedPair {
    cv::Mat fused;
    fusion::Evidence evidence;
    cv::Mat clean;  ///< bent as the fused one is, since no filter should undo the warp that a short burst leaves
};

/// A square of a CV_8UC3 photograph, filmed through some air, lens, sensor and codec, and then fused.
FusedPair filmed_burst(const cv::Mat& photograph, int side, Dice& dice);

/// The pair turned, mirrored and exposed in another way.
FusedPair varied(const FusedPair& pair, Dice& dice);

}  // namespace unshimmer::pairs
