#pragma once

#include <array>
#include <string>

#include "lib/network/models/layers.hpp"
#include "lib/network/weights.hpp"

/// VGG-16 as LPIPS uses it, for the metric and for training's losses. Its weights are torchvision's `features.N`, of
/// any widths. A 2 x 2 max pool comes between its stages.
namespace unshimmer::measure {

struct VggStage {
    int first_layer;  ///< as torchvision counts, with each ReLU and pooling
    int convolutions;
};

inline constexpr std::array<VggStage, 5> vgg_stages{{{0, 2}, {5, 2}, {10, 3}, {17, 3}, {24, 3}}};

/// One stage's features. The first takes RGB from -1 to 1.
inline network::Term vgg_stage(network::Term x, std::size_t stage, const network::Weights& weights) {
    if (stage == 0) x = imagenet_normalised(x);
    const auto [first_layer, convolutions] = vgg_stages.at(stage);
    for (int i = 0; i < convolutions; ++i) {
        const std::string name = "features." + std::to_string(first_layer + 2 * i);
        x = relu(convolution(x, name, weights.side(name + ".weight", 0)));
    }
    return x;
}

/// What LPIPS calls its weights for a stage's channels.
inline std::string lpips_name(std::size_t stage) { return "lin" + std::to_string(stage); }

}  // namespace unshimmer::measure
