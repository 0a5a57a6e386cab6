#pragma once

#include "nodes/network/graph.hpp"

namespace unshimmer::recognise {

inline constexpr int dlib_side = 150;

/// dlib's ResNet-29 for faces: from `batch` RGB chips of 0 to 255 to 128 numbers for each.
network::Graph dlib_graph(int batch);

}  // namespace unshimmer::recognise
