#pragma once

#include "lib/network/builder/graph.hpp"
#include "lib/recognise/describe/feeding.hpp"

namespace unshimmer::recognise {

inline constexpr int dlib_side = 150;
inline constexpr int dlib_length = 128;
inline constexpr Feeding dlib_feeding{imaging::Template::dlib, dlib_side, 0, 1};

/// The convolutions of dlib's network, which our own recogniser shares.
struct Trunk {
    explicit Trunk(int batch);

    network::Term chips;
    std::vector<network::Term> maps;  ///< after each of the five stages
};

/// dlib's ResNet-29 for faces: from `batch` RGB chips of 0 to 255 to its descriptor of each.
network::Graph dlib_graph(int batch);

/// The same with a longer row for each chip: the descriptor, and then the last three stages, pooled, from the last
/// back.
network::Graph dlib_feature_graph(int batch);

}  // namespace unshimmer::recognise
