#pragma once

#include <span>

#include "lib/fusion/texture.hpp"

namespace unshimmer::fusion {

/// How each cell of a burst wanders over time, once the camera's movement is taken out. Turbulence has no mean tilt, so
/// a thing that stands still belongs at its mean place. A thing that moves belongs where the anchor has it.
class Wander {
public:
    /// A flow for each frame of `size` in order, and how much each of its cells counts, from 0 to 1.
    Wander(std::span<const cv::Mat> flows, std::span<const cv::Mat> weights, cv::Size size);

    /// On cells: from 0 where something moves, to 1 where the picture stands still.
    cv::Mat stillness(const Texture& texture) const;

    /// The mean flow, where the picture stands still. Where it moves, this is the anchor's flow, less the warp that
    /// the air gives the anchor's surroundings. So a moving thing keeps its shape, and bends nothing beside it.
    cv::Mat mean(const cv::Mat& anchor_flow, const cv::Mat& stillness) const;

    /// How far the air usually shifts the detail along each axis, in pixels. Smooth movement does not count.
    double shimmer_px(const Texture& texture) const;

private:
    cv::Mat2f mean_;
    cv::Mat1f share_;      ///< of the frames that count
    cv::Mat1f spread_px_;  ///< the deviation from the mean
    cv::Mat1f jerk_px_;    ///< the deviation of the second difference
};

}  // namespace unshimmer::fusion
