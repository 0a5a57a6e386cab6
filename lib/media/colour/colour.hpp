#pragma once

#include <opencv2/core/mat.hpp>

#include "lib/media/video/libav.hpp"

/// Between planar frames and images, by the frame's own matrix, range and chroma siting. A frame with no tags is BT.601
/// at limited range, as it is to libav. The transfer curve and the primaries are left as they are.
namespace unshimmer::media {

/// RGB or grey. More than 8 bits are scaled to 16.
cv::Mat to_image(const AVFrame& frame);

/// Fills a frame with an image of its size, and makes it opaque.
void draw(const cv::Mat& image, AVFrame& frame);

/// Converts only the pixels where `image` differs from `before`, which `to_image` gave for this frame, and the chroma
/// samples that they share. A frame whose pixels are shared is copied first, if anything differs.
void draw_changes(const cv::Mat& image, const cv::Mat& before, AVFrame& frame);

}  // namespace unshimmer::media
