#pragma once

#include "lib/train/onnx_program.hpp"
#include "lib/train/torch/tensors.hpp"

namespace unshimmer::train {

/// Runs a user's ONNX model on libtorch, so that a loss can be differentiated through it. It knows the operations that
/// convolutional recognisers are made of, and takes a batch even where the file fixes that at 1.
class OnnxRunner {
public:
    /// Throws, naming it, if the model has an operation that is not known.
    OnnxRunner(const OnnxProgram& program, const Hardware& hardware);

    at::Tensor operator()(const at::Tensor& input) const { return values(input, {output_}).at(0); }

    /// What the nodes give under these names. The others are freed as soon as they have been read.
    std::vector<at::Tensor> values(const at::Tensor& input, const std::vector<std::string>& wanted) const;

private:
    std::string source_, input_, output_;
    std::vector<OnnxProgram::Node> nodes_;
    Tensors constants_;
    Hardware hardware_;
};

}  // namespace unshimmer::train
