#include "lib/network/models/projection.hpp"

#include <cmath>
#include <numbers>

#include "lib/network/models/layers.hpp"
#include "lib/network/models/resnet.hpp"

namespace unshimmer::network {

namespace {

/// A random 1 x 1 convolution that keeps the variance.
Term mixed(const Term& x, const std::string& name, int outputs) {
    const Initial start{.deviation = 1 / std::sqrt(static_cast<float>(x.side(1)))};
    return convolution(x, {parameter(name, {outputs, x.side(1), 1, 1}, start)}, 1, 0);
}

}  // namespace

Graph projection_graph(const Weights& folded_resnet, const Shape& pictures) {
    Graph graph{{input("picture", pictures)}};
    std::vector<Term> stages = resnet_stages(graph.inputs[0], folded_resnet);
    std::erase_if(stages, [](const Term& stage) { return stage.side(2) < 2; });
    for (int stage = static_cast<int>(stages.size()) - 1; stage >= 0; --stage) {
        const Term& features = stages[stage];
        const std::string name = item("projection", stage);
        const int width = features.side(1);
        Term view = mixed(features * power(mean(features * features, {1, 2, 3}) + 1e-6, -0.5F), name + ".own", width);
        if (!graph.outputs.empty()) {
            const Term deeper = upsample(mixed(graph.outputs.back().second, name + ".deeper", width), 2);
            view = (view + deeper) * (1 / std::numbers::sqrt2);
        }
        graph.outputs.emplace_back(item("view", stage), view);
    }
    return graph;
}

}  // namespace unshimmer::network
