#pragma once

#include <string>

#include "plugins/registry.hpp"

namespace unshimmer::graph {

/// A JSON Schema of graph files that use these nodes, for editors. `load_graph` checks more than a schema can.
std::string schema_of(const plugins::Registry& registry);

}  // namespace unshimmer::graph
