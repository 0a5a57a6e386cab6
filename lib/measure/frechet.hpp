#pragma once

#include <opencv2/core/mat.hpp>

namespace unshimmer::measure {

/// |mean a - mean b|^2 + trace(A + B - 2 (A B)^(1/2)), where A and B are the covariances of two sets of features: FID
/// (Heusel et al. 2017). Each set has a row for each sample, and at least two. It is exact however few they are.
double frechet_distance(const cv::Mat& a, const cv::Mat& b);

}  // namespace unshimmer::measure
