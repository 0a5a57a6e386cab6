#pragma once

#include "graph/graph.hpp"
#include "graph/load/file.hpp"

namespace unshimmer::graph {

/// A node whose parameters are checked and whose inputs are joined, in a graph that is not yet checked as a whole.
struct Draft {
    GraphNode node;
    Place place;
    bool only_if_read = false;
    std::set<std::string> settings;  ///< those that give its parameters
};

struct Expansion {
    std::vector<Draft> drafts;
    std::vector<Edge> read_outside;  ///< by whoever includes or runs the graph
    bool needs_source = false;       ///< it is a whole graph, and not one that is to be included
    std::set<std::string> deciding;  ///< the settings that a `when` tests, or that name an included graph
};

/// Lays flat the nodes of a graph file and of those that it includes. Nodes of unknown types are left out.
Expansion expand(const GraphFile& file, const plugins::Registry& registry, const LoadOptions& options, Faults& faults);

/// As `load_graph`, for a file that has been read, with the faults that were found in reading it.
Graph check_graph(const GraphFile& file, const plugins::Registry& registry, const LoadOptions& options, Faults& faults);

}  // namespace unshimmer::graph
