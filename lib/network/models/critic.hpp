#pragma once

#include <array>
#include <string>

#include "lib/network/builder/graph.hpp"

namespace unshimmer::network {

struct CriticLayout {
    /// For the head on each input, the widths of its layers, each of which halves the side.
    std::array<std::vector<int>, 3> widths;
};

/// Three small patch discriminators, whose parameters are `critic.*`. It takes `picture`, RGB in -1..1, and `shallow`
/// and `deep`, the unit-length features of VGG-16's relu2_2 and relu3_3, in these shapes. It gives a map of logits for
/// each.
Graph critic_graph(const CriticLayout& layout, const std::array<Shape, 3>& shapes);

/// The parameters that training divides by their largest singular value (Miyato et al. 2018).
std::vector<std::string> spectrally_normalised(const CriticLayout& layout);

}  // namespace unshimmer::network
