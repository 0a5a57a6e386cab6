#pragma once

#include <opencv2/core/mat.hpp>

#include "lib/imaging/geometry.hpp"

namespace unshimmer::recognise {

/// What `estimate_blur` gives for a face with no edges at all.
inline constexpr float featureless = 0.5F;

/// How wide a face's edges are, as the deviation of a Gaussian in eye distances: about 0.01 in a sharp portrait, and
/// 0.1 when the eyes are smudges. It does not depend on exposure, on contrast or on how far the picture was enlarged.
float estimate_blur(const cv::Mat& picture, const imaging::Landmarks& landmarks);

}  // namespace unshimmer::recognise
