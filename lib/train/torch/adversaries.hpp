#pragma once

#include "lib/network/models/untrained.hpp"
#include "lib/train/torch/interpreter.hpp"
#include "lib/train/torch/optimiser.hpp"

/// The networks that learn to tell made faces from real ones. Each `contest` first takes one step of its own, and then
/// judges the made faces again.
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

/// Small hinge discriminators with spectral normalisation: one on each view of the pictures.
class Critic {
public:
    /// `typical` is what `contest` will be given: a view for each head.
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

/// A critic on a frozen ResNet's features, which already tell what a thing is, so it has little to learn (Sauer et al.
/// 2021).
class ProjectedCritic {
public:
    struct Settings {
        int size_px;
        double augment;
        network::Build build;
        std::uint64_t seed;
    };

    ProjectedCritic(const network::Weights& folded_resnet, const Settings& settings, const Hardware& hardware,
                    State& state);

    Contest contest(const at::Tensor& made, const at::Tensor& real, at::Generator& random);

private:
    double augment_;
    Interpreter projection_;
    Tensors weights_;
    std::optional<Critic> critic_;
};

/// Changes each picture's brightness, saturation, contrast and position, and cuts a part out, each with a `chance`,
/// in a way that can be differentiated (Zhao et al. 2020). Below a chance of about 0.8 none leaks into what is made.
at::Tensor augmented(const at::Tensor& pictures, double chance, at::Generator& random);

}  // namespace unshimmer::train
