#include "graph/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "graph/faults.hpp"
#include "plugins/params.hpp"

namespace unshimmer::graph {
namespace {

template <class Item>
std::size_t index_of(const std::vector<Item>& items, const std::string& name, const char* what) {
    const auto found = std::ranges::find(items, name, &Item::name);
    if (found == items.end()) throw std::invalid_argument(unknown_name(what, name, names_of(items)));
    return static_cast<std::size_t>(found - items.begin());
}

GraphNode node_of(const Json& entry, const Graph& earlier, const plugins::Registry& registry) {
    const plugins::NodeType* type = registry.find(entry.at("type"));
    if (!type) throw std::invalid_argument(unknown_node_type(entry.at("type"), keys_of(registry.types())));
    if (type->is_source() != earlier.nodes.empty())
        throw std::invalid_argument("a graph has one source, which is first");

    GraphNode node{entry.at("name"), type, std::vector<Value>(type->params.size()), {}};
    for (const auto& [name, value] : entry.at("params").items()) {
        node.params[index_of(type->params, name, "parameter")] = to_value(value);
    }
    std::ranges::transform(type->params, node.params, node.params.begin(), plugins::checked_param);

    node.inputs.resize(type->inputs.size());
    for (const auto& [name, from] : entry.at("inputs").items()) {
        const std::size_t feeder = index_of(earlier.nodes, from.at("node"), "earlier node");
        const std::size_t port = index_of(earlier.nodes[feeder].type->outputs, from.at("port"), "output");
        node.inputs[index_of(type->inputs, name, "input")] = Edge{feeder, port};
    }
    for (const Json& name : entry.value("unread", Json::array()))
        node.unread.insert(index_of(type->outputs, name, "output"));
    return node;
}

}  // namespace

Json to_snapshot(const Graph& graph) {
    Json snapshot = Json::array();
    for (const GraphNode& node : graph.nodes) {
        Json params = Json::object();
        for (std::size_t i = 0; i < node.params.size(); ++i)
            params[node.type->params[i].name] = to_json(node.params[i]);
        Json inputs = Json::object();
        for (std::size_t i = 0; i < node.inputs.size(); ++i) {
            if (!node.inputs[i]) continue;
            const GraphNode& feeder = graph.nodes[node.inputs[i]->node];
            inputs[node.type->inputs[i].name] = {{"node", feeder.name},
                                                 {"port", feeder.type->outputs[node.inputs[i]->port].name}};
        }
        snapshot.push_back({{"name", node.name}, {"type", node.type->name}, {"params", params}, {"inputs", inputs}});
        for (const std::size_t port : node.unread) snapshot.back()["unread"].push_back(node.type->outputs[port].name);
    }
    return snapshot;
}

Graph from_snapshot(const Json& snapshot, const plugins::Registry& registry) {
    Graph graph;
    for (const Json& entry : snapshot) {
        try {
            graph.nodes.push_back(node_of(entry, graph, registry));
        } catch (const std::invalid_argument& error) {
            throw SetupError(fmt::format("node {}: {}", entry.at("name").dump(), error.what()));
        }
    }
    if (graph.nodes.empty()) throw SetupError("its graph has no nodes");
    return graph;
}

}  // namespace unshimmer::graph
