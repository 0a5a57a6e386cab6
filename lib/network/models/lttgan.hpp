#pragma once

#include <vector>

#include "lib/network/models/generator.hpp"
#include "lib/network/weights.hpp"

namespace unshimmer::network {

struct LttGanLayout {
    static constexpr auto mark = "generator.constant";  ///< a tensor that only this network has

    std::vector<int> widths;  ///< at 4, 8, 16 px and so on, up to half of the picture's side
    int style_width = 0;
    int max_forks = 0;

    static LttGanLayout of(const Weights& weights);

    /// The generator's levels, each of which doubles the side.
    int levels() const { return static_cast<int>(widths.size()) - 1; }
    int size_px() const { return 8 << levels(); }
};

/// LTT-GAN (Mei and Patel): a U-Net predicts a latent code and modulations for a StyleGAN2 generator, whose last
/// `forks` levels each run every incoming branch under two modulations.
///
/// It takes `batch` x 3 x size x size, RGB in -1..1. It gives `output`, the 2^forks branches of each, branch by
/// branch along the first axis, and `latent`, `batch` x (levels * style_width).
Graph lttgan_graph(const LttGanLayout& layout, int forks, int batch = 1, Branches wanted = Branches::each);

/// The form for training, which makes only two branches of each face: one path through the forks, and its opposite.
/// It also takes `signs`, `batch` x max_forks, each 1, -1, or 0 where that level is not to fork.
/// A layout without forks takes no signs and gives one branch.
Graph lttgan_pair_graph(const LttGanLayout& layout, int batch);

}  // namespace unshimmer::network
