#pragma once

#include "lib/network/builder/graph.hpp"
#include "lib/network/weights.hpp"

namespace unshimmer::network {

/// The same graph with each parameter replaced by its tensor, and the arithmetic, sums, slices and reshapes that need
/// no input worked out. Throws, naming the tensor and the shape expected, if the weights do not fit.
Graph folded(const Graph& graph, const Weights& weights);

}  // namespace unshimmer::network
