#pragma once

#include <string>

#include "lib/network/builder/graph.hpp"

namespace unshimmer::network {

/// A small patch discriminator on one view of a picture: the picture itself, or a frozen network's features of it.
struct CriticHead {
    double gain;              ///< which brings the view near unit variance
    std::vector<int> widths;  ///< of its layers, each of which halves the side
};

using CriticLayout = std::vector<CriticHead>;

/// The heads, whose parameters are `critic.*`. It takes a view for each, in these shapes, and gives a map of logits for
/// each.
Graph critic_graph(const CriticLayout& layout, const std::vector<Shape>& shapes);

/// The parameters that training divides by their largest singular value (Miyato et al. 2018).
std::vector<std::string> spectrally_normalised(const CriticLayout& layout);

}  // namespace unshimmer::network
