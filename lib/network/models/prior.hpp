#pragma once

#include <vector>

#include "lib/network/builder/graph.hpp"
#include "lib/network/weights.hpp"

/// An unconditional StyleGAN2 (Karras et al. 2020) round LTT-GAN's own generator. Its parameters are `mapping.*`,
/// `generator.*` and `discriminator.*`. Only the mapping network's have a multiplier on their learning rate.
namespace unshimmer::network {

struct PriorLayout {
    static constexpr auto mark = "mapping.0.weight";  ///< a tensor that only this network has

    std::vector<int> widths;  ///< at 4, 8, 16 px and so on, up to half of the picture's side; the discriminator's too
    int style_width = 0;
    int mapping_layers = 0;

    static PriorLayout of(const Weights& weights);

    int levels() const { return static_cast<int>(widths.size()) - 1; }
    int size_px() const { return 8 << levels(); }
};

/// It takes `noise`, `batch` x style_width from a unit Gaussian, and gives `output`, `batch` x 3 x size x size RGB in
/// about -1..1, and `latent`, as LTT-GAN does.
Graph prior_graph(const PriorLayout& layout, int batch = 1);

/// The same with style mixing. It also takes `other`, a second noise, and `crossed`, `batch` x levels, which is 1 for
/// the levels that the second noise styles and 0 for the rest.
Graph mixing_prior_graph(const PriorLayout& layout, int batch);

/// The residual discriminator. It takes `picture`, `batch` x 3 x size x size, and gives `score`, `batch` x 1 logits.
/// Its minibatch deviation is over each run of gcd(`batch`, 4) pictures, so give it real and made ones apart.
Graph discriminator_graph(const PriorLayout& layout, int batch);

}  // namespace unshimmer::network
