#pragma once

#include "graph/file.hpp"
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

/// Lays flat the nodes of a graph file and of those that it includes. Nodes of unknown types are left out.
Expansion expand(const GraphFile& file, const plugins::Registry& registry, const LoadOptions& options, Faults& faults);

/// As `load_graph`, for a file that has been read, with the faults that were found in reading it.
Graph check_graph(const GraphFile& file, const plugins::Registry& registry, const LoadOptions& options, Faults& faults);

}  // namespace unshimmer::graph
