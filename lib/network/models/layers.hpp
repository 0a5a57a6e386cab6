#pragma once

#include <array>
#include <string>

#include "lib/network/builder/graph.hpp"

namespace unshimmer::network {

/// "NAME.INDEX", as PyTorch names the members of a list.
inline std::string item(const std::string& name, int index) { return name + '.' + std::to_string(index); }

/// The residual block of all our networks: x + b(activation(a(x))), with 3 x 3 convolutions of which `b` has no bias.
Term residual_block(const Term& x, const std::string& name, const auto& activation) {
    const int width = x.side(1);
    const Term inner = activation(convolution(x, name + ".a", width));
    return x + convolution(inner, {parameter(name + ".b.weight", {width, width, 3, 3})}, 1, 1);
}

/// One value for each item and channel, shaped to broadcast over a picture.
inline Term per_channel(const Term& values) { return reshape(values, {values.side(0), values.side(1), 1, 1}); }

/// RGB from -1 to 1, as the networks that were trained on ImageNet take it.
inline Term imagenet_normalised(const Term& x) {
    const auto rgb = [](const std::array<float, 3>& values) { return constant(Tensor({1, 3, 1, 1}, values)); };
    return (x - rgb({-0.030F, -0.088F, -0.188F})) * rgb({1 / 0.458F, 1 / 0.448F, 1 / 0.450F});
}

/// StyleGAN2's activation.
inline Term leaky(const Term& x) { return leaky_relu(x, 0.2F); }

/// Each face's values, for every branch of `x`. One face's need no copies: they broadcast.
inline Term for_branches(const Term& values, const Term& x) {
    if (values.side(0) == 1 || x.side(0) <= values.side(0)) return values;
    return concatenate(std::vector<Term>(x.side(0) / values.side(0), values), 0);
}

/// A convolution of 2 x, with the factor in the weights, where it folds.
inline Term stem(const Term& x, int width, Window window) {
    const Filters layer = filters("stem", {width, x.side(1), window.size, window.size});
    return convolution(x, {layer[0] * 2, layer[1]}, window.stride, window.padding);
}

}  // namespace unshimmer::network
