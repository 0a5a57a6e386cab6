#include "lib/network/models/detector.hpp"

#include "lib/network/models/layers.hpp"

namespace unshimmer::network {

DetectorLayout DetectorLayout::of(const Weights& weights) {
    weights.expect(mark, "a face detector");
    DetectorLayout layout{weights.side("stem.weight", 0)};
    do {
        const int level = static_cast<int>(layout.widths.size());
        layout.widths.push_back(weights.side(item("mix", level) + ".weight", 0));
        layout.blocks.push_back(weights.count(item("encode", level) + '.', ".a.weight"));
    } while (std::ssize(layout.widths) < weights.count("mix.", ".weight"));
    return layout;
}

Graph detector_graph(const DetectorLayout& layout, const Shape& picture_shape) {
    constexpr int values_per_cell = 15;
    constexpr float first_logit = -4;  // few cells hold a face
    const int levels = static_cast<int>(layout.widths.size());
    Graph graph{{input("input", picture_shape)}};

    const Term picture = picture_shape.at(3) == 3 ? channels_first(graph.inputs[0]) : graph.inputs[0];
    Term x = relu(stem(picture, layout.stem_width, {6, 4, 1}));
    std::vector<Term> skips;
    for (int level = 0; level < levels; ++level) {
        x = convolution(x, item("down", level), layout.widths[level], {3, 2});
        for (int block = 0; block < layout.blocks[level]; ++block) {
            x = residual_block(x, item(item("encode", level), block), relu);
        }
        skips.push_back(x);
    }
    for (int level = levels - 1; level >= 0; --level) {
        const int width = layout.widths[level];
        if (level < levels - 1) x = skips[level] + upsample(convolution(x, item("up", level), width, {1}), 2);
        const Term mixed = relu(convolution(relu(x), item("mix", level), width));
        const Shape head{values_per_cell, width, 1, 1};
        const Initial start = usual_start(head);
        const Filters layer = filters(item("head", level), head, start, {0, start.deviation, first_logit});
        graph.outputs.emplace(graph.outputs.begin(), "stride_" + std::to_string(layout.stride(level)),
                              convolution(mixed, layer, 1, 0));
    }
    return graph;
}

Network detector_network(const Weights& weights, Backend backend) {
    const DetectorLayout layout = DetectorLayout::of(weights);
    const auto build = [layout](const std::vector<Shape>& shapes) { return detector_graph(layout, shapes.at(0)); };
    return {build, weights, backend, {test_pattern({1, 3, 4 * layout.largest_stride(), 8 * layout.largest_stride()})}};
}

}  // namespace unshimmer::network
