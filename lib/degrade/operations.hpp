#pragma once

#include <opencv2/core/mat.hpp>

#include "lib/degrade/device/image.hpp"
#include "lib/degrade/varying_blur.hpp"

/// All that the degradations do to a picture, in a form for the host and one for a device, which agree to rounding. So
/// each algorithm is written once, over either kind of image. What is drawn at random is drawn on the host.
/// A result may share its argument's pixels. Unless it says otherwise, an operation takes floats and mirrors the edges.
namespace unshimmer::degrade::operations {

/// A matrix on the same side as `other`.
cv::Mat beside(const cv::Mat& other, const cv::Mat& matrix);
DeviceImage beside(const DeviceImage& other, const cv::Mat& matrix);

/// The one operation that waits for a device.
cv::Mat on_host(const cv::Mat& image);
cv::Mat on_host(const DeviceImage& image);

/// From any depth to any other, so that white stays white.
cv::Mat at_depth(const cv::Mat& image, int depth);
DeviceImage at_depth(const DeviceImage& image, int depth);

/// As their namesakes in `imaging`, which take any depth.
cv::Mat to_linear(const cv::Mat& image);
DeviceImage to_linear(const DeviceImage& image);
cv::Mat to_srgb(const cv::Mat& image);
DeviceImage to_srgb(const DeviceImage& image);
cv::Mat resample(const cv::Mat& image, cv::Size size);
DeviceImage resample(const DeviceImage& image, cv::Size size);

/// Bilinear, with no low-pass, at any depth.
cv::Mat resize(const cv::Mat& image, cv::Size size);
DeviceImage resize(const DeviceImage& image, cv::Size size);

/// Correlation with a CV_32FC1 kernel, or with one vector along the rows and another along the columns.
cv::Mat filter(const cv::Mat& image, const cv::Mat& kernel);
DeviceImage filter(const DeviceImage& image, const cv::Mat& kernel);
cv::Mat filter(const cv::Mat& image, const cv::Mat& across, const cv::Mat& down);
DeviceImage filter(const DeviceImage& image, const cv::Mat& across, const cv::Mat& down);

cv::Mat blur(const cv::Mat& image, VaryingBlur& cells, const VaryingBlur::PsfOfCell& psf_of);
DeviceImage blur(const DeviceImage& image, const VaryingBlur& cells, const VaryingBlur::PsfOfCell& psf_of);

/// Each pixel from so far away, bilinearly. The two fields are used up.
cv::Mat displace(const cv::Mat& image, cv::Mat by_x, cv::Mat by_y);
DeviceImage displace(const DeviceImage& image, const DeviceImage& by_x, const DeviceImage& by_y);

/// The image at CV_32FC2 `places`, bicubically. The host writes over `spare`, to be spared fresh pages.
cv::Mat sample(const cv::Mat& image, const cv::Mat& places, cv::Mat& spare);
DeviceImage sample(const DeviceImage& image, const cv::Mat& places, const cv::Mat& spare);

/// The sum, held to 0..1. The noise is used up.
cv::Mat add_noise(const cv::Mat& image, cv::Mat noise);
DeviceImage add_noise(const DeviceImage& image, const cv::Mat& noise);

}  // namespace unshimmer::degrade::operations
