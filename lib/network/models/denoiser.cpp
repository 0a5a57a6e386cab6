#include "lib/network/models/denoiser.hpp"

#include "lib/network/models/layers.hpp"

namespace unshimmer::network {

namespace {

constexpr int placed_stage = 2;  // the one that is told where in the face it is

Term stage(Term x, const Term& level, const std::string& name, int blocks) {
    for (int block = 0; block < blocks; ++block) {
        const Filters layer = filters(item(name, block) + ".gain", {x.side(1), level.side(1)}, {}, {});
        const Term gain = per_channel(tanh(linear(level, layer)) + 1);
        x = residual_block(x, item(name, block), [&](const Term& inner) { return silu(inner) * gain; });
    }
    return x;
}

Term unet(const DenoiserLayout& layout, const Term& pictures, const Term& level) {
    const int stages = static_cast<int>(layout.widths.size());
    Term x = convolution(pictures, "stem", layout.widths.at(0), {4, 2, 1});
    std::vector<Term> skips;
    for (int i = 0; i < stages; ++i) {
        if (i > 0) x = convolution(x, item("down", i - 1), layout.widths[i], {2, 2, 0});
        if (i == placed_stage) x = x + parameter("place", {1, x.side(1), x.side(2), x.side(3)});
        x = stage(x, level, item("encode", i), layout.blocks[i]);
        skips.push_back(x);
    }
    for (int i = stages - 1; i >= 0; --i) {
        if (i < stages - 1) x = upsample(convolution(x, item("up", i), layout.widths[i], {1}), 2) + skips[i];
        x = stage(x, level, item("decode", i), layout.blocks[i]);
    }
    return pixel_shuffle(convolution(x, filters("head", {12, x.side(1), 3, 3}, {}, {}), 1, 1), 2);
}

}  // namespace

DenoiserLayout DenoiserLayout::of(const Weights& weights) {
    weights.expect(mark, "a denoiser");
    DenoiserLayout layout;
    layout.level_width = weights.side("level.0.weight", 0);
    layout.size_px = weights.side("place", 2) * (2 << placed_stage);
    for (int i = 0; i <= weights.count("down.", ".weight"); ++i) {
        layout.widths.push_back(weights.side(item("encode", i) + ".0.a.weight", 0));
        layout.blocks.push_back(weights.count(item("encode", i) + '.', ".a.weight"));
    }
    return layout;
}

Graph denoiser_graph(const DenoiserLayout& layout, int batch) {
    const Shape picture{batch, 3, layout.size_px, layout.size_px};
    const Term noisy = input("noisy", picture), degraded = input("degraded", picture),
               sigma = input("sigma", {batch, 1});
    const Term level =
        silu(linear(silu(linear(log(sigma) * 0.5, "level.0", layout.level_width)), "level.2", layout.level_width));

    // Karras et al. 2022, table 1, applied to clean minus degraded: the U-Net's input and target have unit variance.
    const Term s = per_channel(sigma);
    const Term variance = s * s;
    const Term norm = power(variance + residual_deviation * residual_deviation, -0.5F);
    const Term skip = norm * residual_deviation;
    const Term residual = noisy * power(variance + 1, 0.5F) - degraded;
    const Term detail = unet(layout, concatenate({residual * norm, degraded * 2}, 1), level);
    return {{noisy, degraded, sigma}, {{"clean", degraded + residual * (skip * skip) + detail * (s * skip)}}};
}

}  // namespace unshimmer::network
