#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>

#include "lib/network/run/network.hpp"

namespace unshimmer::measure {

/// A user's ONNX feature network for FID, such as the 2015 Inception. It takes one RGB picture, 1 x 3 x H x W, and its
/// first output is the features.
class FeatureModel {
public:
    /// The network is given (RGB from 0 to 1 - `mean`) * `scale`. Throws, with what was expected, for another
    /// signature.
    FeatureModel(const std::filesystem::path& path, double mean, double scale, network::Backend backend);

    /// One CV_32FC1 row. The picture is resized bilinearly with no low-pass, as the reference FID does.
    cv::Mat operator()(const cv::Mat& picture) const;

private:
    FeatureModel(const network::OnnxModel& model, double mean, double scale, network::Backend backend);

    cv::Size size_;
    double scale_, shift_;
    network::Network network_;
};

}  // namespace unshimmer::measure
