#pragma once

#include <span>

#include "lib/fusion/registration.hpp"

namespace unshimmer::fusion {

struct Fused {
    cv::Mat light;    ///< CV_32FC3, linear, at the anchor's size
    cv::Mat noise;    ///< CV_32FC1: a sample of the error in its luma, from how the earlier and later frames differ
    cv::Mat support;  ///< CV_32FC1, on cells: how many frames of equal weight each part is worth
    double shimmer_px = 0;          ///< the median of how far the air shifts the detail, along each axis
    std::vector<std::size_t> used;  ///< the exposures that went into it; the others showed something else
};

/// One picture from two or more exposures of a scene, in the order that they were filmed. Each pixel is a weighted
/// mean of real pixels. It shows the anchor's pose and expression, and where no other frame agrees, the anchor alone.
Fused fuse(std::span<const Exposure> exposures, std::size_t anchor, Effort effort, Subject subject = Subject::face);

/// The same, of exposures that are already registered.
Fused fuse(std::span<const Exposure> exposures, std::size_t anchor, const Registration& registration);

}  // namespace unshimmer::fusion
