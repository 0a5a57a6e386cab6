#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "lib/network/tensor.hpp"

/// AT-DDPM's sampling (Nair, Mei and Patel, WACV 2023). Pictures here are tensors with values from -1 to 1.
namespace unshimmer::restore {

/// The process that denoisers are trained on: beta rises evenly from 1e-4 to 0.02 over this many timesteps.
inline constexpr int training_timesteps = 1000;

struct Step {
    int timestep = 0;           ///< in the training process, from 0
    double alpha_bar = 0;       ///< the share of the variance that is signal before this step
    double next_alpha_bar = 0;  ///< and after it: 1 for the last step
};

/// The last `start_step` of `steps` evenly spaced timesteps, noisiest first.
std::vector<Step> schedule(int steps, int start_step);

struct Prediction {
    network::Tensor clean;

    /// For each value, where its step's log variance lies from the posterior's (0) to beta's (1). Empty means 0.
    network::Tensor variance_share;
};

using Denoise = std::function<Prediction(const network::Tensor& noisy, const network::Tensor& degraded, const Step&)>;

enum class Sampler {
    ancestral,      ///< the paper's: every step but the last adds fresh noise
    deterministic,  ///< DDIM (Song et al. 2021): only the start is random, and fewer steps will do
};

/// Which noise a sample draws.
struct Noise {
    std::uint64_t seed = 0;
    bool negated = false;  ///< a sample and its negated twin err in opposite ways, so their mean settles sooner
};

/// A batch of restorations, one for each noise, starting from `degraded` noised to the first step's level. At the
/// noisiest timestep that is pure noise, to within 0.7 %.
network::Tensor sample(const Denoise& denoise, const network::Tensor& degraded, const std::vector<Step>& steps,
                       Sampler sampler, const std::vector<Noise>& noises);

}  // namespace unshimmer::restore
