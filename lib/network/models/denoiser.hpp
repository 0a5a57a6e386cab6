#pragma once

#include <vector>

#include "lib/network/builder/graph.hpp"
#include "lib/network/weights.hpp"

namespace unshimmer::network {

/// The deviation of clean minus degraded, in training.
inline constexpr double residual_deviation = 0.2;

struct DenoiserLayout {
    static constexpr auto mark = "level.0.weight";  ///< a tensor that only this network has

    int size_px = 0;
    int level_width = 0;      ///< of the noise level's embedding
    std::vector<int> widths;  ///< at half of the picture's side, a quarter and so on
    std::vector<int> blocks;

    static DenoiserLayout of(const Weights& weights);
};

/// The conditional U-Net for AT-DDPM's sampler. It takes `noisy` and `degraded`, each `batch` x 3 x size x size RGB in
/// -1..1, and `sigma`, `batch` x 1, which is sqrt((1 - alpha_bar) / alpha_bar). It gives `clean`, the expected picture.
Graph denoiser_graph(const DenoiserLayout& layout, int batch = 1);

}  // namespace unshimmer::network
