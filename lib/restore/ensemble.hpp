#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "lib/network/builder/graph.hpp"

namespace unshimmer::restore {

/// Several equally likely restorations of one face: a GAN's branches, or a diffusion model's samples.
/// Each is CV_32FC3, RGB from about 0 to 1.
using Ensemble = std::vector<cv::Mat>;

/// The pictures of a batch, as `value * scale + shift`.
Ensemble ensemble_of(const network::Tensor& batch, double scale = 0.5, double shift = 0.5);

cv::Mat mean_of(const Ensemble& ensemble);

/// Each pixel's root-mean-square distance from the mean, over the members and the channels, as CV_32FC1.
cv::Mat spread_of(const Ensemble& ensemble, const cv::Mat& mean);

/// What an ensemble says of a face.
struct Estimate {
    cv::Mat mean;
    cv::Mat spread;    ///< empty for an ensemble of one
    Ensemble members;  ///< empty if only their summary left the network
};

Estimate estimate_of(Ensemble ensemble);

/// `mean_of` and `spread_of` as a network's last layers, so that a GPU need not hand every member over. `members` are
/// pictures from -1 to 1: the first member of each of the `faces`, then the second, and so on. The result has the
/// spread as a fourth channel.
network::Term summary_of(const network::Term& members, int faces);

/// Reads one face's summary.
Estimate estimate_of(const network::Tensor& summary);

}  // namespace unshimmer::restore
