#pragma once

#include <random>

#include "lib/train/recipe.hpp"
#include "lib/train/torch/interpreter.hpp"

/// The frozen networks that losses look through.
namespace unshimmer::train {

/// The part of each face that VGG sees in one step. A processor can afford only 64 px: the middle of the face, any
/// window, or the whole picture made small. A GPU sees it all.
class Glimpse {
public:
    Glimpse(int size_px, const Hardware& hardware, std::mt19937_64& random);

    at::Tensor operator()(const at::Tensor& pictures) const;

private:
    int side_px_;
    std::optional<cv::Point> corner_;
};

class Vgg {
public:
    using Taps = std::vector<at::Tensor>;

    /// With LPIPS's weights it has five stages, and otherwise the first three.
    Vgg(const LossNetworks& loss_networks, const Hardware& hardware);

    /// Each stage's last features, of unit length over their channels: relu1_2, relu2_2, relu3_3 and so on.
    Taps operator()(const at::Tensor& pictures) { return network_(weights_, {pictures}); }

    /// The unweighted distance over the first three stages.
    static at::Tensor perceptual(at::TensorList taps, at::TensorList targets);
    at::Tensor lpips(at::TensorList taps, at::TensorList targets) const;

private:
    Vgg(const Interpreter::Builder& build, const network::Weights& weights, const Hardware& hardware);

    Tensors weights_;
    Interpreter network_;
    std::vector<at::Tensor> channel_weights_;
};

/// How unlike two sets of aligned faces are to a recogniser: the squared distance between dlib's descriptors, or one
/// less the cosine between an ONNX model's.
class Identity {
public:
    Identity(const LossNetworks::Recogniser& recogniser, const Hardware& hardware);

    /// `faces` may hold several branches, each as long as `targets`.
    at::Tensor operator()(const at::Tensor& faces, const at::Tensor& targets) const;

private:
    at::Tensor describe(const at::Tensor& faces) const;

    recognise::Feeding feeding_;
    std::function<at::Tensor(const at::Tensor& chips)> network_;
};

}  // namespace unshimmer::train
