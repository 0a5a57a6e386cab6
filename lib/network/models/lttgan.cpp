#include "lib/network/models/lttgan.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "lib/network/models/layers.hpp"
#include "lib/network/models/prior.hpp"

namespace unshimmer::network {

namespace {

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
        skips.insert(skips.begin(), residual_block(x, item("encode", level), leaky));
        x = convolution(skips.front(), item("down", level), widths[level], {2, 2, 0});
    }
    x = residual_block(x, "bottom", leaky);

    const Term code = tanh(linear(reshape(x, {batch, widths[0] * 16}), "code", layout.style_width) * 0.125);
    Inversion found{linear(code, "styles", layout.style_width * layout.levels())};
    for (int level = 0; level < layout.levels(); ++level) {
        x = upsample(convolution(x, item("up", level), widths[level + 1], {1}), 2) + skips[level];
        x = residual_block(x, item("decode", level), leaky);
        found.features.push_back(x);
    }
    return found;
}

/// What scales and shifts a level's features.
struct Modulation {
    Term scale, shift;

    /// From the two halves of a 1 x 1 convolution of the U-Net's features.
    static Modulation of(const Term& features, const Filters& layer) {
        const int width = features.side(1);
        const auto half = [&](int start) {
            return convolution(features, {slice(layer[0], 0, start, width), slice(layer[1], 0, start, width)}, 1, 0);
        };
        return {half(0), half(width)};
    }

    Term operator()(const Term& x) const {
        return for_branches(x, scale) * for_branches(tanh(scale) + 1, x) + for_branches(shift, x);
    }
};

/// Makes branches of `x` under the modulations of `head` + `fork` and `head` - `fork`. The forks count from 0.
using Forking =
    std::function<Term(const Term& x, const Term& features, const Filters& head, const Filters& fork, int index)>;

Graph build(const LttGanLayout& layout, int forks, int batch, const Forking& forking, Branches wanted) {
    const Term degraded = input("input", {batch, 3, layout.size_px(), layout.size_px()});
    const Inversion found = invert(layout, degraded);
    const auto modulate = [&](int level, const Term& x) {
        const Filters head = filters(item("head", level), {2 * x.side(1), x.side(1), 1, 1});
        if (level < layout.levels() - forks) return Modulation::of(found.features[level], head)(x);
        const int index = level - layout.levels() + layout.max_forks;
        const Filters fork = filters(item("fork", index), head[0].shape(), {.deviation = 0.01F}, {});
        return forking(x, found.features[level], head, fork, index);
    };
    const Term detail = generate(layout.widths, found.latent, modulate, wanted);
    const Term branches = detail + for_branches(degraded * parameter("carry", {1}, {.mean = 1}), detail);
    return {{degraded}, {{"output", branches}, {"latent", found.latent}}};
}

}  // namespace

LttGanLayout LttGanLayout::of(const Weights& weights) {
    if (weights.contains(PriorLayout::mark)) {
        throw std::runtime_error(
            weights.source +
            ": is a prior, which draws faces and restores none; give it as `prior` to `unshimmer train lttgan`");
    }
    weights.expect(mark, "LTT-GAN");
    LttGanLayout layout{
        {weights.side("generator.constant", 1)}, weights.side("code.weight", 0), weights.count("fork.", ".weight")};
    do {
        layout.widths.push_back(weights.side(item("head", layout.levels()) + ".weight", 1));
    } while (layout.levels() < weights.count("head.", ".weight"));
    return layout;
}

Graph lttgan_graph(const LttGanLayout& layout, int forks, int batch, Branches wanted) {
    if (forks < 0 || forks > layout.max_forks) {
        throw std::invalid_argument(fmt::format("forks: {} is outside this model's 0 to {}", forks, layout.max_forks));
    }
    const auto both = [](const Term& x, const Term& features, const Filters& head, const Filters& fork, int) {
        return concatenate({Modulation::of(features, {head[0] + fork[0], head[1] + fork[1]})(x),
                            Modulation::of(features, {head[0] - fork[0], head[1] - fork[1]})(x)},
                           0);
    };
    return build(layout, forks, batch, both, wanted);
}

Graph lttgan_pair_graph(const LttGanLayout& layout, int batch) {
    const Term signs = input("signs", {batch, layout.max_forks});
    const auto opposite = [&](const Term& x, const Term& features, const Filters& head, const Filters& fork,
                              int index) {
        const Term sign = per_channel(slice(signs, 1, index, 1));
        const auto pair = [&](const Term& middle, const Term& side) {
            const Term step = side * sign;
            return concatenate({middle + step, middle - step}, 0);
        };
        const Modulation middle = Modulation::of(features, head), side = Modulation::of(features, fork);
        return Modulation{pair(middle.scale, side.scale), pair(middle.shift, side.shift)}(x);
    };
    Graph graph = build(layout, layout.max_forks, batch, opposite, Branches::each);
    if (layout.max_forks > 0) graph.inputs.push_back(signs);
    return graph;
}

}  // namespace unshimmer::network
