#pragma once

#include <functional>

#include "lib/train/torch/tensors.hpp"

namespace unshimmer::train {

/// Runs the builder's graphs on libtorch, which records what it needs to differentiate them.
///
/// Convolutions run in the hardware's precision, channels last. Linear layers, sums, powers and logarithms give fp32.
/// Arithmetic takes the type of its largest operand that depends on an input, or the wider of two such: so a style
/// that scales a feature map is cast down, while detail that is added to the input picture is cast up.
class Interpreter {
public:
    /// Builds the graph for a shape of its first input.
    using Builder = std::function<network::Graph(const network::Shape&)>;

    /// How often the result will be differentiated. For `twice`, convolutions record a cheaper second derivative.
    enum class Derivatives { once, twice };

    Interpreter(Builder build, Hardware hardware, Derivatives derivatives = Derivatives::once);

    /// The graph's outputs, in whatever type their last operation gave.
    std::vector<at::Tensor> operator()(const Tensors& parameters, const std::vector<at::Tensor>& inputs);

private:
    class Program;

    Builder build_;
    Hardware hardware_;
    Derivatives derivatives_;
    std::map<network::Shape, std::shared_ptr<const Program>> programs_;
};

}  // namespace unshimmer::train
