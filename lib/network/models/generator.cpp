#include "lib/network/models/generator.hpp"

#include <cmath>

#include "lib/network/models/layers.hpp"

namespace unshimmer::network {

namespace {

/// StyleGAN2's modulated and demodulated convolution. It scales activations, not weights, so that branches batch.
Term styled_convolution(const Term& x, const Term& latent, const std::string& name, int outputs, Initial styling) {
    const int inputs = x.side(1);
    const Shape shape{outputs, inputs, 3, 3};
    const Term weight = parameter(name + ".conv.weight", shape, usual_start(shape));
    const Term style = linear(latent, filters(name + ".style", {inputs, latent.side(1)}, styling, {.mean = 1}));
    const Term energy = reshape(sum(weight * weight, {2, 3}), {outputs, inputs}) * 0.5;
    const Term gain = power(linear(style * style, {energy, constant(Tensor({outputs}, 1e-8F))}), -0.5F);
    const Term y = convolution(x * for_branches(per_channel(style), x), {weight}, 1, 1);
    return leaky(y * for_branches(per_channel(gain), y) + parameter(name + ".bias", {1, outputs, 1, 1}));
}

/// It adds halves, because OpenVINO sums along the first axis several times as slowly.
Term mean_of_branches(Term x, int faces) {
    for (int half = x.side(0) / 2; half >= faces; half /= 2) x = (slice(x, 0, 0, half) + slice(x, 0, half, half)) * 0.5;
    return x;
}

}  // namespace

Term generate(const std::vector<int>& widths, const Term& latent, const Modulate& modulate, Branches wanted) {
    const int levels = static_cast<int>(widths.size()) - 1, style_width = latent.side(1) / levels;
    // In a restorer it starts quiet, so that the input shows through. Alone it starts with StyleGAN2's unit variances:
    // from the quiet start, a prior collapses to one face.
    const float loudness = modulate ? 0.1F : 1;
    const Initial styling{.deviation = modulate ? 0.02F : 1 / std::sqrt(static_cast<float>(style_width))};
    Term x = parameter("generator.constant", {1, widths[0], 4, 4}, {.deviation = loudness});
    for (int level = 0; level < levels; ++level) {
        const Term style = slice(latent, 1, level * style_width, style_width);
        x = upsample(styled_convolution(x, style, item("generator.a", level), widths[level + 1], styling), 2);
        if (modulate) x = modulate(level, x);
        x = styled_convolution(x, style, item("generator.b", level), widths[level + 1], styling);
    }
    if (wanted == Branches::mean) x = mean_of_branches(x, latent.side(0));
    const Filters rgb = filters("generator.rgb", {12, x.side(1), 3, 3}, {.deviation = 0.02F * loudness}, {});
    return pixel_shuffle(convolution(x, rgb, 1, 1), 2);
}

}  // namespace unshimmer::network
