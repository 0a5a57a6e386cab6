#pragma once

#include "lib/train/torch/interpreter.hpp"
#include "lib/train/torch/parameters.hpp"

namespace unshimmer::train {

/// The mean and the covariance of rows that come batch by batch. They are tensors of some `Parameters`.
struct Moments {
    at::Tensor count, sum, products;

    Moments(const Parameters& kept, const std::string& name);
    static void declare(network::Weights& zeros, const std::string& name, int length);

    void add(const at::Tensor& rows) const;
    at::Tensor mean() const { return sum / count; }

    /// The variances along the main directions, rising, and those directions as columns.
    std::pair<at::Tensor, at::Tensor> main_directions() const;
};

/// Lets a trained network that has no normalising layers go on learning. What is learned is a change to each
/// convolution, in coordinates where that layer's input is centred and nearly white, so a step of one size moves every
/// layer's output by the same share, whatever the scale of its weights.
class Whitening {
public:
    /// The layers are the convolutions of `build`'s graphs, and `first` has their weights before any change.
    Whitening(const Interpreter::Builder& build, const network::Weights& first, const Hardware& hardware);

    /// All that a checkpoint must hold.
    const Parameters& state() const { return state_; }

    /// Measures the layers on a batch of the network's input.
    void survey(const at::Tensor& input);

    /// Fixes the coordinates, from all that was surveyed. Until then no change has any effect. For a layer that starts
    /// at zero, `expected` gives the deviation that its output will have, by the layer's name.
    void settle(const std::function<double(const std::string&)>& expected) const;

    /// The network's tensors, for `changes` of the same names and shapes.
    Tensors weights(const Tensors& changes) const;

private:
    Tensors first_;
    std::vector<std::string> layers_;
    Parameters state_;
    Interpreter probes_;
};

}  // namespace unshimmer::train
