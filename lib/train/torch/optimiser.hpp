#pragma once

#include "lib/train/torch/parameters.hpp"

namespace unshimmer::train {

/// Sets of tensors by what a checkpoint puts before their names.
using State = std::map<std::string, Parameters>;

at::Tensor total_of(const Tensors& losses);

/// What Muon multiplies an orthogonal step by, so that it is as large as Adam's.
inline double muon_gain(std::int64_t rows, std::int64_t columns) { return 0.2 * std::sqrt(std::max(rows, columns)); }

/// Adam; or Muon (Jordan et al. 2024), which orthogonalises the momentum of wide weight matrices, with Adam for the
/// other tensors under the same rate. No step waits for the device.
class Optimiser {
public:
    struct Settings {
        double beta1;  ///< Adam's
        bool clips;    ///< whether a gradient is held to twice the running mean of their lengths
    };
    static constexpr Settings usual{0.9, true};

    /// Two networks that chase each other do better with no momentum, and a lazy penalty is meant to be a spike.
    static constexpr Settings adversarial{0, false};

    Optimiser(const network::Weights& weights, const Hardware& hardware, bool muon, const Settings& settings);

    const Parameters& parameters() const { return parameters_; }

    /// Takes one step down a loss.
    void step(const at::Tensor& loss, double rate);

    void add_to(State& state, const std::string& name) const;

private:
    void clip(const at::Tensor& gradient) const;

    /// Returns how many values, from the start, it has treated.
    std::int64_t muon_step(const at::Tensor& gradient, double rate) const;
    void adam_step(const at::Tensor& gradient, std::int64_t start, double rate) const;

    bool muon_;
    Settings settings_;
    at::ScalarType precision_;
    Parameters parameters_, momentum_, variance_;
    Parameters usual_length_;
    Parameters bias_;  ///< on the host: how much of the zeros that Adam's two moments start from is left in them
};

}  // namespace unshimmer::train
