#pragma once

#include <filesystem>

#include "lib/network/run/network.hpp"
#include "lib/restore/ensemble.hpp"

namespace unshimmer::restore {

/// Any ONNX model that restores an aligned face. It may be called from several threads at once.
///
/// The model takes 1 x 3 x H x W and perhaps one more number, as CodeFormer does. Its first output is N x 3 x H' x W'
/// in the same units, where N above 1 means alternative restorations.
class OnnxRestorer {
public:
    struct Settings {
        int size_px = 512;                   ///< for a model that leaves its input's size open
        double mean = 127.5, scale = 127.5;  ///< the model sees (level - mean) / scale, for levels from 0 to 255
        bool bgr = false;
        double fidelity = 0.7;  ///< the extra number
    };

    OnnxRestorer(const std::filesystem::path& path, const Settings& settings, network::Backend backend);

    cv::Size size() const { return {probe_[0].shape()[3], probe_[0].shape()[2]}; }
    network::Backend backend() const { return network_.backend(); }

    /// `degraded` has `size()`, and is CV_32FC3, RGB from 0 to 1.
    Ensemble restore(const cv::Mat& degraded) const;

private:
    OnnxRestorer(const network::OnnxModel& model, const Settings& settings, network::Backend backend);

    Settings settings_;
    std::vector<network::Tensor> probe_;
    network::Network network_;
};

}  // namespace unshimmer::restore
