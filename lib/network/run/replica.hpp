#pragma once

#include <opencv2/dnn/dnn.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "lib/network/builder/onnx.hpp"
#include "lib/network/run/backend.hpp"
#include "lib/network/run/openvino_net.hpp"

namespace unshimmer::network {

/// No other precision or back end is tried after this: the user must free memory or ask for less.
struct OutOfDeviceMemory : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Throws an error of cv::dnn's as one that names the model and the cause.
[[noreturn]] void throw_explained(const cv::Exception& error, const std::string& source, Backend backend);

/// A model compiled for one set of input shapes. It serves one call at a time, and waits for a GPU's results.
///
/// OpenVINO reads a model by itself, and the other back ends go through cv::dnn.
class Replica {
public:
    Replica(const OnnxModel& model, const std::vector<Shape>& shapes, Backend backend);

    std::vector<Tensor> run(const std::vector<Tensor>& inputs);

    /// The types of the layers that CUDA's back end would leave to the processor, once each. It needs no GPU.
    std::vector<std::string> layers_without_cuda() const;

private:
    std::vector<Tensor> run_by_dnn(const std::vector<Tensor>& inputs);
    void reporting(const std::function<void()>& step) const;

    std::string source_;
    std::vector<OnnxModel::Port> inputs_;
    std::vector<std::string> output_names_;
    Backend backend_;
    std::optional<OpenVinoNet> openvino_net_;
    cv::dnn::Net net_;
    bool compiled_ = false;
};

}  // namespace unshimmer::network
