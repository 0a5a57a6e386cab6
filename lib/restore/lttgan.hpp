#pragma once

#include <filesystem>
#include <optional>

#include "lib/network/models/lttgan.hpp"
#include "lib/network/run/network.hpp"
#include "lib/restore/ensemble.hpp"

namespace unshimmer::restore {

/// LTT-GAN with its weights. It may be called from several threads at once.
class LttGan {
public:
    struct Inversion {
        Estimate estimate;  ///< of 2^forks branches
        cv::Mat latent;     ///< CV_32FC1, a row for each level of the generator
    };

    /// The least that an estimate must have. Each includes those before it, and takes longer.
    enum class Wanted { mean, spread, branches };

    struct Passes {
        Wanted wanted;
        int batch;  ///< faces in a GPU's pass, unless it gives their branches
    };

    /// Unless `forks` is given, every level forks that can.
    LttGan(const std::filesystem::path& weights, std::optional<int> forks, network::Backend backend,
           Passes passes = {Wanted::branches, 1});

    network::Backend backend() const { return network_.backend(); }
    cv::Size size() const { return {layout_.size_px(), layout_.size_px()}; }

    /// `degraded` is an aligned face of `size()`: CV_32FC3, RGB from 0 to 1.
    Inversion invert(const cv::Mat& degraded) const;

private:
    LttGan(const network::Weights& weights, std::optional<int> forks, network::Backend backend, Passes passes);

    network::LttGanLayout layout_;
    bool summarises_;
    network::Network network_;
};

}  // namespace unshimmer::restore
