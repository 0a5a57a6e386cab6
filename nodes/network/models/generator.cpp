#include "nodes/network/models/generator.hpp"

#include "nodes/network/models/layers.hpp"

namespace unshimmer::network {

namespace {

/// StyleGAN2's modulated and demodulated convolution. It scales activations, not weights, so that branches batch.
Term styled_convolution(const Term& x, const Term& latent, const std::string& name, int outputs) {
    const int inputs = x.side(1);
    const Shape shape{outputs, inputs, 3, 3};
    const Term weight = parameter(name + ".conv.weight", shape, usual_start(shape));
    const Term style =
        linear(latent, filters(name + ".style", {inputs, latent.side(1)}, {.deviation = 0.02F}, {.mean = 1}));
    const Term energy = reshape(sum(weight * weight, {2, 3}), {outputs, inputs}) * 0.5;
    const Term gain = power(linear(style * style, {energy, constant(Tensor({outputs}, 1e-8F))}), -0.5F);
    const Term y = convolution(x * for_branches(per_channel(style), x), {weight}, 1, 1);
    return leaky(y * for_branches(per_channel(gain), y) + parameter(name + ".bias", {1, outputs, 1, 1}));
}

}  // namespace

Term generate(const std::vector<int>& widths, const Term& latent, const Modulate& modulate) {
    const int levels = static_cast<int>(widths.size()) - 1, style_width = latent.side(1) / levels;
    Term x = parameter("generator.constant", {1, widths[0], 4, 4}, {.deviation = 0.1F});
    for (int level = 0; level < levels; ++level) {
        const Term style = slice(latent, 1, level * style_width, style_width);
        x = upsample(styled_convolution(x, style, item("generator.a", level), widths[level + 1]), 2);
        if (modulate) x = modulate(level, x);
        x = styled_convolution(x, style, item("generator.b", level), widths[level + 1]);
    }
    const Filters rgb = filters("generator.rgb", {12, x.side(1), 3, 3}, {.deviation = 0.002F}, {});
    return pixel_shuffle(convolution(x, rgb, 1, 1), 2);
}

}  // namespace unshimmer::network
