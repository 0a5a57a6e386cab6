#pragma once

#include "graph/graph.hpp"
#include "graph/json.hpp"

namespace unshimmer::graph {

/// A graph as it ran: a list of its nodes, with every parameter's value. It refers to no other file.
Json to_snapshot(const Graph& graph);

/// Throws if the snapshot is damaged, or names what the registry lacks.
Graph from_snapshot(const Json& snapshot, const plugins::Registry& registry);

}  // namespace unshimmer::graph
