#pragma once

#include "lib/network/builder/graph.hpp"
#include "lib/network/weights.hpp"

/// A ResNet of basic blocks (He et al. 2016), such as ResNet-18, as a source of features. Its tensors have
/// torchvision's names, and any widths and depths.
namespace unshimmer::network {

/// The convolutions, each with the batch normalisation that follows it folded in. Throws at another network's weights.
Weights folded_resnet(const Weights& weights);

/// Each stage's features of RGB pictures from -1 to 1, at strides of 4, 8 and so on. The first pooling is padded on two
/// sides and not on four, so they lie 2 px from torchvision's.
std::vector<Term> resnet_stages(const Term& pictures, const Weights& folded);

}  // namespace unshimmer::network
