#pragma once

#include "graph/graph.hpp"

namespace unshimmer::commands {

/// Loads a built-in graph that prepares for a command's own. It gets `more`. Of the other settings in `options` it gets
/// only those for its own parameters, and not for those of the graphs that it includes.
graph::Graph load_auxiliary(const std::string& name, const graph::Settings& more, const plugins::Registry& registry,
                            graph::LoadOptions options);

}  // namespace unshimmer::commands
