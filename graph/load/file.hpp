#pragma once

#include <filesystem>
#include <set>
#include <unshimmer/value.hpp>

#include "graph/faults.hpp"

namespace unshimmer::graph {

/// A name, and the "node" or "node.port" that it is joined to.
struct Link {
    std::string name;
    std::string target;
};

/// A node as its file has it.
struct NodeEntry {
    std::string name;
    std::string type;  ///< empty if the file is at fault
    std::vector<Field> params;
    std::vector<Link> inputs;
    std::vector<Value> when;
    Place place;
    bool only_if_read = false;
};

/// One graph file, whose shape has been checked but not its meaning.
struct GraphFile {
    std::vector<Field> params;        ///< with their defaults
    std::vector<std::string> inputs;  ///< for a graph that is included
    std::vector<Link> outputs;        ///< likewise
    std::vector<NodeEntry> nodes;
    Place place;
    std::vector<Link> help;  ///< for some of the parameters, in place of their nodes' own

    bool takes(const std::set<std::string>& given) const { return given == std::set(inputs.begin(), inputs.end()); }
};

/// As much of the file as makes sense, or nothing if it is no graph at all.
std::optional<GraphFile> read_graph_file(const std::filesystem::path& path, Faults& faults);

}  // namespace unshimmer::graph
