#include "lib/network/models/filter.hpp"

#include <cmath>

#include "lib/network/models/layers.hpp"

namespace unshimmer::network {
namespace {

/// How many filters the bank has, for luma at strides 2 and 4, and for colour at stride 4.
constexpr int fine_filters = 16, coarse_filters = 32, colour_filters = 16;

/// A convolution with no bias, whose first weights scale a signal by about `gain`.
Term filtered(const Term& x, const std::string& name, int outputs, Window window, float gain = 1) {
    const Initial start{.deviation = gain / (window.size * std::sqrt(float(x.side(1))))};
    return convolution(x, {parameter(name + ".weight", {outputs, x.side(1), window.size, window.size}, start)},
                       window.stride, window.padding);
}

/// The U-Net's features at strides 2 and 4.
std::pair<Term, Term> features_of(const Term& planes, const std::vector<int>& widths) {
    std::vector<Term> skips{relu(convolution(planes, item("down", 0), widths[0], {4, 2}))};
    for (int level = 1; level < std::ssize(widths); ++level) {
        const Term x = convolution(skips.back(), item("down", level), widths[level], {3, 2});
        skips.push_back(residual_block(x, item("encode", level), relu));
    }
    const auto joined = [&](const Term& below, int level) {
        return skips[level] + pixel_shuffle(convolution(below, item("up", level), 4 * widths[level], {1}), 2);
    };
    Term x = skips.back();
    for (int level = int(widths.size()) - 2; level > 1; --level)
        x = residual_block(joined(x, level), item("decode", level), relu);
    x = relu(convolution(relu(joined(x, 1)), "blend", widths[1]));
    return {relu(joined(x, 0)), x};
}

}  // namespace

FilterLayout FilterLayout::of(const Weights& weights) {
    constexpr int least_levels = 3;
    weights.expect(mark, "a sharpening filter");
    FilterLayout layout;
    for (int level = 0; level < std::max(least_levels, weights.count("down.", ".weight")); ++level)
        layout.widths.push_back(weights.side(item("down", level) + ".weight", 0));
    return layout;
}

Graph filter_graph(const FilterLayout& layout, const Shape& planes_shape) {
    constexpr float first_gain = 0.1F;  // so that training starts from almost no change
    Graph graph{{input("input", planes_shape)}};
    const Term planes = channels_first(graph.inputs[0]);
    const auto [near, wide] = features_of(planes, layout.widths);

    const Term fine = filtered(slice(planes, 1, filter_plane::fine, 3), "analyse.0", fine_filters, {6, 2}, 2);
    const Term coarse =
        filtered(fine, "analyse.1", coarse_filters, {4, 2}) * sigmoid(convolution(wide, "gain.1", coarse_filters, {1}));
    const Term both = (fine + pixel_shuffle(filtered(coarse, "synthesise.1", 4 * fine_filters, {3}), 2)) *
                      sigmoid(convolution(near, "gain.0", fine_filters));
    const Term luma = pixel_shuffle(filtered(both, "synthesise.0", 4, {3}, first_gain), 2);

    // One filter for both colour differences keeps each hue.
    const Term colour_gains = sigmoid(convolution(wide, "gain.colour", colour_filters, {1}));
    const auto colour = [&](int plane) {
        const Term bands = filtered(slice(planes, 1, plane, 1), "analyse.colour", colour_filters, {12, 4, 4}, 2);
        return pixel_shuffle(filtered(bands * colour_gains, "synthesise.colour", 16, {3}, first_gain), 4);
    };
    graph.outputs.emplace_back("change", concatenate({luma, colour(filter_plane::blue), colour(filter_plane::red)}, 1));
    return graph;
}

}  // namespace unshimmer::network
