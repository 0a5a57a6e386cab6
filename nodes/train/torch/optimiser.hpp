#pragma once

#include "nodes/train/torch/parameters.hpp"

namespace unshimmer::train {

/// Sets of tensors by what a checkpoint puts before their names.
using State = std::map<std::string, Parameters>;

at::Tensor total_of(const Tensors& losses);

/// Adam; or Muon (Jordan et al. 2024), which orthogonalises the momentum of wide weight matrices, with Adam for the
/// other tensors under the same rate. No step waits for the device.
class Optimiser {
public:
    struct Settings {
        double beta1;         ///< Adam's
        double largest_norm;  ///< a longer gradient is shortened to this
    };
    static constexpr Settings usual{0.9, 10};

    /// Two networks that chase each other do better with no momentum.
    static constexpr Settings adversarial{0, 1e4};

    Optimiser(const network::Weights& weights, const Hardware& hardware, bool muon, const Settings& settings);

    const Parameters& parameters() const { return parameters_; }

    /// Takes one step down a loss. `index` counts the steps from 1.
    void step(const at::Tensor& loss, double rate, std::int64_t index);

    void add_to(State& state, const std::string& name) const;

private:
    /// Returns how many values, from the start, it has treated.
    std::int64_t muon_step(const at::Tensor& gradient, double rate) const;
    void adam_step(const at::Tensor& gradient, std::int64_t start, double rate, std::int64_t index) const;

    bool muon_;
    Settings settings_;
    at::ScalarType precision_;
    Parameters parameters_, momentum_, variance_;
};

}  // namespace unshimmer::train
