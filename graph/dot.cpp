#include <fmt/format.h>

#include <iomanip>
#include <sstream>

#include "graph/graph.hpp"

namespace unshimmer::graph {

std::string to_dot(const Graph& graph) {
    std::ostringstream dot;
    dot << "digraph {\n  node [shape=box];\n";
    for (const GraphNode& node : graph.nodes) {
        dot << "  " << std::quoted(node.name)
            << " [label=" << std::quoted(fmt::format("{} ({})", node.name, node.type->name)) << "];\n";
        for (std::size_t port = 0; port < node.inputs.size(); ++port) {
            if (!node.inputs[port]) continue;
            const GraphNode& from = graph.nodes[node.inputs[port]->node];
            const std::string& output = from.type->outputs[node.inputs[port]->port].name;
            const std::string& input = node.type->inputs[port].name;
            dot << "  " << std::quoted(from.name) << " -> " << std::quoted(node.name)
                << " [label=" << std::quoted(output == input ? input : fmt::format("{} as {}", output, input))
                << "];\n";
        }
    }
    dot << "}\n";
    return dot.str();
}

}  // namespace unshimmer::graph
