#pragma once

#include <opencv2/core/mat.hpp>

#include "lib/imaging/geometry.hpp"

namespace unshimmer::test {

/// The demo's portrait: 512 px, CV_8UC3, RGB.
cv::Mat portrait();

/// Its face, to about a pixel.
imaging::Landmarks portrait_landmarks();

/// That face on the FFHQ template, as CV_32FC3. It holds detail up to a side of 175 px.
cv::Mat portrait_crop(int side);

/// A float picture with seeded white noise added to every channel.
cv::Mat with_noise(const cv::Mat& picture, double sigma, int seed = 1);

/// The root mean square of the difference between two pictures.
double rms(const cv::Mat& a, const cv::Mat& b);

}  // namespace unshimmer::test
