#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

namespace unshimmer::media {

/// CV_8UC3 frames of one even size, as they come back from H.264 at a constant rate factor. It uses one thread.
std::vector<cv::Mat> after_h264(std::span<const cv::Mat> frames, int crf);

}  // namespace unshimmer::media
