#pragma once

#include "lib/network/builder/graph.hpp"
#include "lib/network/weights.hpp"

namespace unshimmer::network {

/// What a projected GAN's critic sees (Sauer et al. 2021): each stage of a frozen ResNet that is larger than a pixel,
/// mixed across its channels and with the deeper stages. The mixing, `projection.*`, stays random, so that the critic
/// cannot attend to a few features alone. It takes RGB from -1 to 1, and gives views of about unit variance.
Graph projection_graph(const Weights& folded_resnet, const Shape& pictures);

}  // namespace unshimmer::network
