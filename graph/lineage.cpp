#include <algorithm>

#include "graph/graph.hpp"
#include "graph/json.hpp"

namespace unshimmer::graph {
namespace {

Value changed_params(const GraphNode& node) {
    std::vector<Field> changed;
    for (std::size_t i = 0; i < node.params.size(); ++i) {
        const plugins::ParamSpec& spec = node.type->params[i];
        if (to_json_text(node.params[i]) != to_json_text(spec.fallback)) changed.push_back({spec.name, node.params[i]});
    }
    return Value::record(changed);
}

}  // namespace

Value lineage_of(const Graph& graph, const GraphNode& node, std::size_t port) {
    const auto feeding = [](const GraphNode& reader, std::size_t input) {
        return input < reader.inputs.size() ? reader.inputs[input] : std::nullopt;
    };
    std::vector<Value> steps;
    for (std::optional<Edge> edge = feeding(node, port); edge;) {
        const GraphNode& feeder = graph.nodes[edge->node];
        const plugins::PortSpec& output = feeder.type->outputs[edge->port];
        steps.push_back(
            Value::record({{"type", feeder.type->name}, {"params", changed_params(feeder)}, {"adds", output.fields}}));
        const std::vector<plugins::PortSpec>& inputs = feeder.type->inputs;
        edge = feeding(feeder, std::ranges::find(inputs, output.type, &plugins::PortSpec::type) - inputs.begin());
    }
    std::ranges::reverse(steps);
    return steps;
}

}  // namespace unshimmer::graph
