#pragma once

#include <opencv2/core/mat.hpp>

#include "lib/fusion/diagnosis.hpp"

/// What the filter's network is shown of a fused picture, and what its answer means.
namespace unshimmer::fusion {

/// The planes that `network::filter_graph` takes, as the channels of one float picture. The picture's detail is divided
/// by its local contrast, so that dark and hazy parts look as others do, and 16-bit arithmetic loses none of it.
/// They are those of the picture times `gain`.
cv::Mat filter_planes(const cv::Mat& picture, const Evidence& evidence, double gain = 1);

/// The change to the RGB picture that the network's CV_32FC3 answer for these planes stands for.
cv::Mat change_of(const cv::Mat& answer, const cv::Mat& planes);

/// RGB as luma and two colour differences, which is how the network answers.
cv::Mat luma_and_colour(const cv::Mat& rgb);

}  // namespace unshimmer::fusion
