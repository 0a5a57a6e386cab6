#include "lib/network/models/critic.hpp"

#include "lib/network/models/layers.hpp"

namespace unshimmer::network {

namespace {

constexpr std::array input_names{"picture", "shallow", "deep"};
constexpr std::array input_gains{2.0, 8.0, 8.0};  // which bring each near unit variance
constexpr int heads = 3;

}  // namespace

Graph critic_graph(const CriticLayout& layout, const std::array<Shape, 3>& shapes) {
    Graph graph;
    for (int head = 0; head < heads; ++head) {
        const std::string name = item("critic", head);
        Term x = graph.inputs.emplace_back(input(input_names[head], shapes[head])) * input_gains[head];
        for (int layer = 0; layer < std::ssize(layout.widths[head]); ++layer) {
            x = leaky(convolution(x, item(name, layer), layout.widths[head][layer], {4, 2, 1}));
        }
        graph.outputs.emplace_back(item("score", head), convolution(x, name + ".score", 1));
    }
    return graph;
}

std::vector<std::string> spectrally_normalised(const CriticLayout& layout) {
    std::vector<std::string> names;
    for (int head = 0; head < heads; ++head) {
        for (int layer = 0; layer < std::ssize(layout.widths[head]); ++layer) {
            names.push_back(item(item("critic", head), layer) + ".weight");
        }
    }
    return names;
}

}  // namespace unshimmer::network
