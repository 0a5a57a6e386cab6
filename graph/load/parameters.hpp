#pragma once

#include "graph/load/scope.hpp"

namespace unshimmer::graph {

/// Finds the declaration of each of a graph's parameters, as its files are laid flat. What is said at a lesser `depth`
/// of includes wins.
class ParameterIndex {
public:
    void add_file(const GraphFile& file, const Arguments& values, std::size_t depth);

    /// Says that a node's parameter takes this argument.
    void add_use(const Argument& argument, const std::string& node, const plugins::ParamSpec& spec, std::size_t depth);

    std::map<std::string, Parameter> parameters() const;

private:
    struct Entry {
        Parameter parameter;
        std::size_t depth = SIZE_MAX;  ///< of the node that declares it
        Value fallback;                ///< a graph's own
        std::string help;              ///< likewise
    };

    std::map<std::string, Entry> entries_;
};

}  // namespace unshimmer::graph
