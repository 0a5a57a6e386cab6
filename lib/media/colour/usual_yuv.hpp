#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

namespace unshimmer::media {

/// RGB from the planes that nearly all video has: 8 bits of Y, Cb and Cr, with the chroma halved across and perhaps
/// down. Chroma is interpolated linearly. `to_rgb` takes (Y, Cb, Cr, 1), and must have the form of ITU-T H.273's
/// matrices: luma counts alike in every channel, red has no Cb, and blue has no Cr.
///
/// OpenCV's own conversions repeat chroma samples and know one matrix, and its general steps take three times as long.
cv::Mat usual_yuv_to_rgb(std::span<const cv::Mat> planes, const cv::Matx34d& to_rgb);

}  // namespace unshimmer::media
