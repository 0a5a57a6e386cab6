#pragma once

#include <span>

#include "lib/fusion/exposure.hpp"

namespace unshimmer::fusion {

/// For each exposure, on cells: where to look in it, whether it shows the anchor's scene there, and how sharply.
struct Registration {
    std::vector<cv::Mat> flows;
    std::vector<cv::Mat> agreement;
    std::vector<cv::Mat> luck;
    cv::Mat stillness;      ///< of the whole burst, as `Wander` gives it
    double shimmer_px = 0;  ///< as in `Fused`
};

/// Brings two or more exposures to their mean geometry, which is the true one, as turbulence has no mean tilt.
/// The anchor decides the pose and the expression.
Registration register_burst(std::span<const Exposure> exposures, std::size_t anchor, Effort effort, Subject subject);

}  // namespace unshimmer::fusion
