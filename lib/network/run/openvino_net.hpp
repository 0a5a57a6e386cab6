#pragma once

#include <memory>
#include <vector>

#include "lib/network/builder/onnx.hpp"
#include "lib/network/run/backend.hpp"

struct ov_core;
struct ov_infer_request;

namespace unshimmer::network {

/// A model that OpenVINO reads and compiles by itself. It thereby runs much that cv::dnn's importer refuses, such as
/// weights that are made at run time. It serves one call at a time, on the caller's thread. Errors are in OpenVINO's
/// words, and do not name the model.
class OpenVinoNet {
public:
    OpenVinoNet(const OnnxModel& model, const std::vector<Shape>& shapes, Backend backend);

    std::vector<Tensor> run(const std::vector<Tensor>& inputs);

private:
    std::vector<OnnxModel::Port> inputs_, outputs_;
    std::shared_ptr<ov_core> core_;
    std::unique_ptr<ov_infer_request, void (*)(ov_infer_request*)> request_;
};

}  // namespace unshimmer::network
