#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

namespace unshimmer::restore {

/// The same person's restored crop in a nearby frame.
struct Neighbour {
    cv::Mat crop;
    float weight;  ///< against 1 for the frame in hand
};

/// A restored crop, averaged with its neighbours wherever they show the same pose and expression. What a restorer was
/// sure of is in all of them, and stays; what it guessed in one frame is averaged away.
///
/// A neighbour counts where it differs by no more than restoring changed the `raw` crop, so a face that was filmed
/// clearly is hardly smoothed. All crops are CV_32FC3 on the FFHQ template, and may have different sizes.
cv::Mat smoothed(const cv::Mat& crop, const cv::Mat& raw, std::span<const Neighbour> neighbours);

}  // namespace unshimmer::restore
