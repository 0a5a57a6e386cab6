#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "lib/fusion/exposure.hpp"
#include "lib/pairs/dice.hpp"

/// Faces that `turbulence` films from afar. A `face` is a square CV_8UC3 crop on the FFHQ template.
namespace unshimmer::pairs {

/// A face as a restorer meets it in use: some frames, mostly through H.264, that `fuse` makes one. It is put back where
/// the clean face is, as aligning would, and has its size and type.
cv::Mat filmed_and_fused(const cv::Mat& face, Dice& dice);

/// The same as a recogniser meets it: a track's still, deconvolved.
cv::Mat filmed_still(const cv::Mat& face, Dice& dice);

/// The crops that `align` would make of one track, with a detector's error.
std::vector<fusion::Shot> filmed_track(const cv::Mat& face, int frames, Dice& dice);

}  // namespace unshimmer::pairs
