#pragma once

#include "lib/network/models/untrained.hpp"
#include "lib/train/torch/interpreter.hpp"
#include "lib/train/torch/optimiser.hpp"

/// The networks that learn to tell made faces from real ones. Each `contest` first takes one step of its own, and then
/// loss_networks the made faces again.
namespace unshimmer::train {

struct Contest {
    Tensors own_losses;
    at::Tensor maker_loss;  ///< for the network that made the faces
};

/// StyleGAN2's discriminator, with the logistic loss and lazy R1 (Karras et al. 2020, appendix B).
class Discriminator {
public:
    struct Settings {
        double r1 = 0;       ///< the penalty's weight
        double augment = 0;  ///< the chance of each of the changes that it must see through
        bool muon = false;
    };

    /// Takes its own tensors from a prior's.
    Discriminator(const network::Weights& prior, const Settings& settings, const Hardware& hardware, State& state);

    Contest contest(const at::Tensor& made, const at::Tensor& real, std::int64_t step, double rate,
                    at::Generator& random);

    /// A logit for each picture.
    at::Tensor scores(const at::Tensor& pictures) { return network_(parameters().tensors(), {pictures})[0]; }

    const Parameters& parameters() const { return optimiser_.parameters(); }

private:
    Settings settings_;
    Interpreter network_, twice_differentiable_;
    Optimiser optimiser_;
};

/// Small hinge discriminators with spectral normalisation: one on the picture, and one on each of two of VGG's taps.
class Critic {
public:
    /// `typical` is what `contest` will be given. With the picture alone, there is only the first.
    Critic(const network::CriticLayout& layout, const std::vector<at::Tensor>& typical, std::uint64_t seed,
           const Hardware& hardware, State& state);

    Contest contest(const std::vector<at::Tensor>& made, const std::vector<at::Tensor>& real);

private:
    std::vector<at::Tensor> scores(const std::vector<at::Tensor>& views);

    Interpreter::Builder build_;
    Interpreter network_;
    Optimiser optimiser_;
    Parameters singular_vectors_;  ///< the first left one of each normalised weight, as far as it is known
};

/// Changes each picture's brightness, saturation, contrast and position, and cuts a part out, each with a `chance`,
/// in a way that can be differentiated (Zhao et al. 2020). Below a chance of about 0.8 none leaks into what is made.
at::Tensor augmented(const at::Tensor& pictures, double chance, at::Generator& random);

}  // namespace unshimmer::train
