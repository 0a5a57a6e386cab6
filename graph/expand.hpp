#pragma once

#include "graph/faults.hpp"
#include "graph/graph.hpp"

namespace unshimmer::graph {

/// A node whose parameters are checked and whose inputs are joined, in a graph that is not yet checked as a whole.
struct Draft {
    GraphNode node;
    Place place;
};

struct Expansion {
    std::vector<Draft> drafts;
    bool needs_source = false;  ///< it is a whole graph, and not one that is to be included
};

/// Reads a graph file and those that it includes, and lays their nodes flat. Nodes of unknown types are left out.
Expansion expand(const std::filesystem::path& file, const plugins::Registry& registry, const LoadOptions& options,
                 Faults& faults);

}  // namespace unshimmer::graph
