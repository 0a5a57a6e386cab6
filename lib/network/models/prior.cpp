#include "lib/network/models/prior.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "lib/network/models/generator.hpp"
#include "lib/network/models/layers.hpp"

namespace unshimmer::network {

namespace {

constexpr float mapping_rate = 0.1F;  // of the other layers': a mapping that moves as fast as they do diverges
constexpr int deviation_group = 4;

/// He et al. 2015: weights that keep the variance through a rectifier.
Initial keeping_variance(const Shape& shape) { return {.deviation = usual_start(shape).deviation * std::sqrt(6.0F)}; }

Term mapped(const PriorLayout& layout, const Term& noise) {
    const Shape shape{layout.style_width, layout.style_width};
    const Initial start{.deviation = keeping_variance(shape).deviation / mapping_rate};
    Term x = noise * power(mean(noise * noise, {1}) + 1e-8, -0.5F);
    for (int i = 0; i < layout.mapping_layers; ++i) {
        const Filters layer = filters(item("mapping", i), shape, start, {});
        x = leaky(linear(x, {layer[0] * mapping_rate, layer[1] * mapping_rate}));
    }
    return x;
}

Graph synthesis(const PriorLayout& layout, std::vector<Term> inputs, const std::vector<Term>& codes) {
    const Term latent = concatenate(codes, 1);
    return {std::move(inputs), {{"output", generate(layout.widths, latent)}, {"latent", latent}}};
}

Term rectified(const Term& x, const std::string& name, int outputs, Window window = {}) {
    const Shape shape{outputs, x.side(1), window.size, window.size};
    return leaky(convolution(x, filters(name, shape, keeping_variance(shape), {}), window.stride, window.padding));
}

Term halving_block(const Term& x, const std::string& name, int outputs) {
    const Shape shape{outputs, x.side(1), 1, 1};
    const Initial start{.deviation = 1 / std::sqrt(static_cast<float>(x.side(1)))};
    const Term skip = convolution(average_pool(x, 2, 2), {parameter(name + ".skip.weight", shape, start)}, 1, 0);
    const Term inner = average_pool(rectified(x, name + ".a", x.side(1)), 2, 2);
    return (skip + rectified(inner, name + ".b", outputs)) * (1 / std::numbers::sqrt2);
}

/// Karras et al. 2018: one more channel, which holds how much the features differ within the picture's group.
Term with_deviation(const Term& x) {
    const int batch = x.side(0), group = std::gcd(batch, deviation_group), area = x.side(2) * x.side(3);
    const Term groups = reshape(x, {batch / group, group, x.side(1), area});
    const Term centred = groups - mean(groups, {1});
    const Term deviation = mean(power(mean(centred * centred, {1}) + 1e-8, 0.5F), {2, 3});
    const Term channel = deviation + constant(Tensor({batch / group, group, 1, area}, 0));
    return concatenate({x, reshape(channel, {batch, 1, x.side(2), x.side(3)})}, 1);
}

}  // namespace

PriorLayout PriorLayout::of(const Weights& weights) {
    weights.expect(mark, "a prior");
    PriorLayout layout{
        {weights.side("generator.constant", 1)}, weights.side(mark, 0), weights.count("mapping.", ".weight")};
    do {
        layout.widths.push_back(weights.side(item("generator.a", layout.levels()) + ".conv.weight", 0));
    } while (layout.levels() < weights.count("generator.a.", ".conv.weight"));
    return layout;
}

Graph prior_graph(const PriorLayout& layout, int batch) {
    const Term noise = input("noise", {batch, layout.style_width});
    return synthesis(layout, {noise}, std::vector<Term>(layout.levels(), mapped(layout, noise)));
}

Graph mixing_prior_graph(const PriorLayout& layout, int batch) {
    const Term noise = input("noise", {batch, layout.style_width}), other = input("other", noise.shape()),
               crossed = input("crossed", {batch, layout.levels()});
    const Term both = mapped(layout, concatenate({noise, other}, 0));
    const Term first = slice(both, 0, 0, batch), change = slice(both, 0, batch, batch) - first;
    std::vector<Term> codes;
    codes.reserve(layout.levels());
    for (int level = 0; level < layout.levels(); ++level) codes.push_back(first + change * slice(crossed, 1, level, 1));
    return synthesis(layout, {noise, other, crossed}, codes);
}

Graph discriminator_graph(const PriorLayout& layout, int batch) {
    const Term picture = input("picture", {batch, 3, layout.size_px(), layout.size_px()});
    // A strided stem would send the generator a gradient with a period of two pixels, which it draws as a grid.
    Term x = average_pool(rectified(picture, "discriminator.stem", layout.widths.back()), 2, 2);
    for (int level = layout.levels() - 1; level >= 0; --level) {
        x = halving_block(x, item("discriminator.block", level), layout.widths[level]);
    }
    const int width = x.side(1);
    x = rectified(with_deviation(x), "discriminator.bottom", width);
    x = rectified(x, "discriminator.whole", width, {4, 1, 0});
    return {{picture}, {{"score", linear(reshape(x, {batch, width}), "discriminator.score", 1)}}};
}

}  // namespace unshimmer::network
