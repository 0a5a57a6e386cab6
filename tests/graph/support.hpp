#pragma once

#include "graph/run/run.hpp"

namespace unshimmer::test {

/// A registry of nodes that are defined in a test.
template <class... Nodes>
plugins::Registry registry_of() {
    static const std::array<const us_node*, sizeof...(Nodes) + 1> nodes{detail::Adapter<Nodes>::describe()..., nullptr};
    static const us_plugin plugin{sizeof plugin, US_ABI_VERSION, "test", nodes.data()};
    plugins::Registry registry;
    registry.add(plugin, "test");
    return registry;
}

}  // namespace unshimmer::test
