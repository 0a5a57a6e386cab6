#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

#include "lib/media/colour/chroma.hpp"

/// Quick conversions for the planes that nearly all video has: Y, Cb and Cr, with the chroma halved across and perhaps
/// down. OpenCV's own repeat chroma samples and know one matrix, and its general steps take three times as long.
namespace unshimmer::media {

/// From 8 bits. Chroma is interpolated linearly. `to_rgb` takes (Y, Cb, Cr, 1), and must have the form of ITU-T H.273's
/// matrices: luma counts alike in every channel, red has no Cb, and blue has no Cr.
cv::Mat usual_yuv_to_rgb(std::span<const cv::Mat> planes, const ChromaGrid& grid, const cv::Matx34d& to_rgb);

/// As `ChromaGrid::upsample`, for 9 to 16 bits.
void usual_upsample(const cv::Mat& samples, const ChromaGrid& grid, cv::Mat& pixels);

/// As `ChromaGrid::subsampled`, for 8 bits.
cv::Mat usual_subsampled(const cv::Mat& pixels, const ChromaGrid& grid);

}  // namespace unshimmer::media
