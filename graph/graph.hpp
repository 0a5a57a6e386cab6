#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "plugins/registry.hpp"

namespace unshimmer::graph {

/// The output that feeds an input.
struct Edge {
    std::size_t node;
    std::size_t port;
};

struct GraphNode {
    std::string name;  ///< a node of an included graph is "outer/inner"
    const plugins::NodeType* type;
    std::vector<Value> params;                ///< in the order of their declaration
    std::vector<std::optional<Edge>> inputs;  ///< likewise; one with no edge always has nothing
    std::set<std::size_t> unread;             ///< the outputs that nothing reads
};

/// A graph that has been checked, with its includes laid flat and its bypassed nodes gone. The source comes first, and
/// every node comes after those that feed it. It refers to the registry that it was loaded with.
struct Graph {
    std::vector<GraphNode> nodes;
    std::set<std::string> heeded;  ///< the settings that reach one of those nodes, or had a say in which there are
};

/// Values for a graph's parameters, by name, or for a node's, as "node.parameter". They reach included graphs too.
/// Text is read as whatever type it is given to, as a command line needs.
using Settings = std::map<std::string, Value>;

struct LoadOptions {
    Settings settings;
    std::vector<std::filesystem::path> folders;  ///< searched in turn for an include that does not end in ".json"
    bool allow_unset = false;                    ///< to check a graph whose parameters will get their values later
    std::set<std::string> may_be_unused;         ///< settings that are no fault if no graph has them
    std::set<std::string> also_read;  ///< names of included graphs' outputs that the caller will find a reader for
};

/// A wrong graph or set-up, found before anything was written. Its message has a line for each fault.
class SetupError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Reads and checks a graph file. Throws SetupError with all of its faults.
Graph load_graph(const std::filesystem::path& file, const plugins::Registry& registry, const LoadOptions& options);

/// A parameter of a graph, or of one that it includes, declared as the nearest node that it reaches declares it.
struct Parameter : plugins::ParamSpec {
    bool own = false;               ///< the outermost graph has it
    std::set<std::string> targets;  ///< each "node.parameter" that it sets
};

/// All that a setting can name, in bypassed nodes too. What cannot be read is left out, for `load_graph` to report.
std::map<std::string, Parameter> parameters_of(const std::filesystem::path& file, const plugins::Registry& registry,
                                               const LoadOptions& options);

/// What a graph is wanted for.
struct Role {
    using Inputs = std::set<std::string>;

    std::string name = "built-in graph";  ///< or the parameter that chooses it, such as "method"
    std::optional<Inputs> inputs;         ///< those that it will be given, if that is known
};

/// The file NAME.json in the first of `folders` that has one. Throws SetupError, with the names that fit the role.
std::filesystem::path find_graph(const std::string& name, const std::vector<std::filesystem::path>& folders,
                                 const Role& role = {});

/// What `Call::lineage` gives for a node's input. A value comes through a node by the first input of its own type.
Value lineage_of(const Graph& graph, const GraphNode& node, std::size_t port);

/// The graph in Graphviz's language.
std::string to_dot(const Graph& graph);

}  // namespace unshimmer::graph
