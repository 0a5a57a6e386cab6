#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "nodes/network/tensor.hpp"

namespace unshimmer::restore {

/// Several equally likely restorations of one face: a GAN's branches, or a diffusion model's samples.
/// Each is CV_32FC3, RGB from about 0 to 1.
using Ensemble = std::vector<cv::Mat>;

/// The pictures of a batch, as `value * scale + shift`.
Ensemble ensemble_of(const network::Tensor& batch, double scale = 0.5, double shift = 0.5);

cv::Mat mean_of(const Ensemble& ensemble);

/// Each pixel's root-mean-square distance from the mean, over the members and the channels, as CV_32FC1.
cv::Mat spread_of(const Ensemble& ensemble, const cv::Mat& mean);

}  // namespace unshimmer::restore
