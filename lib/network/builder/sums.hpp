#pragma once

#include "lib/network/builder/graph.hpp"

namespace unshimmer::network {

/// The same graph with each sum written as 1 x 1 convolutions. cv::dnn's CUDA back end has no reductions, and would
/// copy their operands to the processor and back.
Graph without_sums(const Graph& graph);

}  // namespace unshimmer::network
