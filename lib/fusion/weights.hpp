#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "lib/fusion/subject.hpp"
#include "lib/fusion/texture.hpp"

/// How much each part of each frame counts. Frames are registered lumas of one size, and weights are on their cells.
namespace unshimmer::fusion {

/// 1 where a frame shows what the anchor shows, and 0 where it shows another pose, expression or person. Turbulence and
/// noise make all frames differ everywhere, so a difference is judged against those of the most alike frames.
/// A face that differs over most of its detail is 0 throughout. In a scene, all of a thing that moved is 0, and so is a
/// margin round it. `texture` is the anchor's.
std::vector<cv::Mat> agreement(const std::vector<cv::Mat>& frames, std::size_t anchor, const Texture& texture,
                               Subject subject);

/// Above 1 where a frame holds the fine detail of `mean` more strongly than `mean` does: its lucky regions.
/// Noise does not raise it.
std::vector<cv::Mat> luck(const std::vector<cv::Mat>& frames, const cv::Mat& mean);

}  // namespace unshimmer::fusion
