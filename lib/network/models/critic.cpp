#include "lib/network/models/critic.hpp"

#include "lib/network/models/layers.hpp"

namespace unshimmer::network {

Graph critic_graph(const CriticLayout& layout, const std::vector<Shape>& shapes) {
    Graph graph;
    for (int head = 0; const auto& [gain, widths] : layout) {
        const std::string name = item("critic", head);
        Term x = graph.inputs.emplace_back(input(item("view", head), shapes.at(head))) * gain;
        for (int layer = 0; const int width : widths) x = leaky(convolution(x, item(name, layer++), width, {4, 2, 1}));
        graph.outputs.emplace_back(item("score", head++), convolution(x, name + ".score", 1));
    }
    return graph;
}

std::vector<std::string> spectrally_normalised(const CriticLayout& layout) {
    std::vector<std::string> names;
    for (int head = 0; head < std::ssize(layout); ++head) {
        for (int layer = 0; layer < std::ssize(layout[head].widths); ++layer) {
            names.push_back(item(item("critic", head), layer) + ".weight");
        }
    }
    return names;
}

}  // namespace unshimmer::network
