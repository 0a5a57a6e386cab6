#pragma once

#include <span>

#include "lib/fusion/exposure.hpp"

namespace unshimmer::fusion {

struct Fused {
    cv::Mat light;  ///< CV_32FC3, linear, at the size of the anchor's light
    cv::Mat noise;  ///< CV_32FC1: a sample of the error in its luma, from how the earlier and later frames differ
    double shimmer_px = 0;  ///< how far most of the picture moves within a frame, besides the whole frame's shift
    std::vector<std::size_t> used;  ///< the exposures that went into it; the others showed something else
};

/// One picture from two or more exposures of a scene, in the order that they were filmed. Each pixel is a weighted
/// mean of real pixels. It shows the anchor's pose and expression, and where no other frame agrees, the anchor alone.
Fused fuse(std::span<const Exposure> exposures, std::size_t anchor, Effort effort);

}  // namespace unshimmer::fusion
