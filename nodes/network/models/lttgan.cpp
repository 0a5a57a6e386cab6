#include "nodes/network/models/lttgan.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "nodes/network/models/layers.hpp"

namespace unshimmer::network {

namespace {

Term activation(const Term& x) { return leaky_relu(x, 0.2F); }

/// Each face's values, for every branch of `x`. One face's need no copies: they broadcast.
Term for_branches(const Term& values, const Term& x) {
    if (values.side(0) == 1 || x.side(0) == 1) return values;
    return concatenate(std::vector<Term>(x.side(0) / values.side(0), values), 0);
}

struct Inversion {
    Term latent;
    std::vector<Term> features;  // from the 8 px level up
};

Inversion invert(const LttGanLayout& layout, const Term& degraded) {
    const std::vector<int>& widths = layout.widths;
    const int batch = degraded.side(0);

    Term x = stem(degraded, widths.back(), {4, 2, 1});
    std::vector<Term> skips;
    for (int level = layout.levels() - 1; level >= 0; --level) {
        if (level == 1) x = x + parameter("place", {1, x.side(1), x.side(2), x.side(3)});
        skips.insert(skips.begin(), residual_block(x, item("encode", level), activation));
        x = convolution(skips.front(), item("down", level), widths[level], {2, 2, 0});
    }
    x = residual_block(x, "bottom", activation);

    const Term code = tanh(linear(reshape(x, {batch, widths[0] * 16}), "code", layout.style_width) * 0.125);
    Inversion found{linear(code, "styles", layout.style_width * layout.levels())};
    for (int level = 0; level < layout.levels(); ++level) {
        x = upsample(convolution(x, item("up", level), widths[level + 1], {1}), 2) + skips[level];
        x = residual_block(x, item("decode", level), activation);
        found.features.push_back(x);
    }
    return found;
}

/// StyleGAN2's modulated and demodulated convolution. It scales activations, not weights, so that branches batch.
Term styled_convolution(const Term& x, const Term& latent, const std::string& name, int outputs) {
    const int inputs = x.side(1);
    const Term weight = parameter(name + ".conv.weight", {outputs, inputs, 3, 3});
    const Term style = linear(latent, name + ".style", inputs);
    const Term energy = reshape(sum(weight * weight, {2, 3}), {outputs, inputs}) * 0.5;
    const Term gain = power(linear(style * style, {energy, constant(Tensor({outputs}, 1e-8F))}), -0.5F);
    const Term y = convolution(x * for_branches(per_channel(style), x), {weight}, 1, 1);
    return activation(y * for_branches(per_channel(gain), y) + parameter(name + ".bias", {1, outputs, 1, 1}));
}

/// Scales and shifts `x` by what the two halves of a 1 x 1 convolution make of the U-Net's features.
Term modulated(const Term& x, const Term& features, const Filters& layer) {
    const int width = x.side(1);
    const auto half = [&](int start) {
        return convolution(features, {slice(layer[0], 0, start, width), slice(layer[1], 0, start, width)}, 1, 0);
    };
    return x * for_branches(tanh(half(0)) + 1, x) + for_branches(half(width), x);
}

}  // namespace

LttGanLayout LttGanLayout::of(const Weights& weights) {
    weights.expect(mark, "LTT-GAN");
    LttGanLayout layout{
        {weights.side("generator.constant", 1)}, weights.side("code.weight", 0), weights.count("fork.", ".weight")};
    for (int level = 0; level < weights.count("head.", ".weight"); ++level) {
        layout.widths.push_back(weights.side(item("head", level) + ".weight", 1));
    }
    return layout;
}

Graph lttgan_graph(const LttGanLayout& layout, int forks, int batch) {
    if (forks < 0 || forks > layout.max_forks) {
        throw std::invalid_argument(fmt::format("forks: {} is outside this model's 0 to {}", forks, layout.max_forks));
    }
    const Term degraded = input("input", {batch, 3, layout.size_px(), layout.size_px()});
    const auto [latent, features] = invert(layout, degraded);

    Term x = parameter("generator.constant", {1, layout.widths[0], 4, 4});
    for (int level = 0; level < layout.levels(); ++level) {
        const int width = layout.widths[level + 1];
        const Term style = slice(latent, 1, level * layout.style_width, layout.style_width);
        x = upsample(styled_convolution(x, style, item("generator.a", level), width), 2);

        const Filters head = filters(item("head", level), {2 * width, width, 1, 1});
        if (level < layout.levels() - forks) {
            x = modulated(x, features[level], head);
        } else {
            const Filters fork = filters(item("fork", level - layout.levels() + layout.max_forks), head[0].shape());
            x = concatenate({modulated(x, features[level], {head[0] + fork[0], head[1] + fork[1]}),
                             modulated(x, features[level], {head[0] - fork[0], head[1] - fork[1]})},
                            0);
        }
        x = styled_convolution(x, style, item("generator.b", level), width);
    }
    const Term detail = pixel_shuffle(convolution(x, "generator.rgb", 12), 2);
    const Term branches = detail + for_branches(degraded * parameter("carry", {1}), detail);
    return {{degraded}, {{"output", branches}, {"latent", latent}}};
}

}  // namespace unshimmer::network
