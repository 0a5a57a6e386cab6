#pragma once

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "lib/network/weights.hpp"

/// Small weights from a formula, which the authors' packages were given too, so that no test needs a download.
namespace unshimmer::test {

/// Value i is `reach` sin(0.37 i^2 + `phase`).
inline network::Tensor made_tensor(const network::Shape& shape, int phase, double reach) {
    network::Tensor tensor(shape);
    for (double i = 0; float& value : tensor.values()) {
        value = static_cast<float>(reach * std::sin(i * i * 0.37 + phase));
        ++i;
    }
    return tensor;
}

/// VGG-16 with 8 to 24 channels, and LPIPS's weights for them.
inline network::Weights narrow_vgg() {
    const std::vector<std::vector<int>> stages{{0, 2}, {5, 7}, {10, 12, 14}, {17, 19, 21}, {24, 26, 28}};
    network::Weights weights{"narrow", {}};
    for (int stage = 0, inputs = 3; stage < 5; ++stage) {
        const int width = 8 + 4 * stage;
        for (const int layer : stages[stage]) {
            const std::string name = "features." + std::to_string(layer);
            weights.tensors[name + ".weight"] = made_tensor({width, std::exchange(inputs, width), 3, 3}, layer, 0.2);
            weights.tensors[name + ".bias"] = made_tensor({width}, layer, 0.1);
        }
        network::Tensor& channels = weights.tensors["lin" + std::to_string(stage)] = made_tensor({width}, stage, 1);
        for (float& value : channels.values()) value = std::abs(value);
    }
    return weights;
}

/// A ResNet of four stages with one block each, and 8 to 20 channels.
inline network::Weights narrow_resnet() {
    network::Weights weights{"narrow", {}};
    int phase = 0;
    const auto add = [&](const std::string& convolution, const std::string& normalisation,
                         const network::Shape& shape) {
        weights.tensors[convolution + ".weight"] = made_tensor(shape, phase++, 0.2);
        for (const char* part : {".weight", ".bias", ".running_mean", ".running_var"}) {
            network::Tensor& values = weights.tensors[normalisation + part] = made_tensor({shape[0]}, phase++, 0.3);
            for (float& value : values.values()) value += 0.5F;
        }
    };
    add("conv1", "bn1", {8, 3, 7, 7});
    for (int stage = 1, inputs = 8; stage <= 4; ++stage) {
        const std::string block = "layer" + std::to_string(stage) + ".0.";
        const int width = 4 + 4 * stage;
        add(block + "conv1", block + "bn1", {width, inputs, 3, 3});
        add(block + "conv2", block + "bn2", {width, width, 3, 3});
        if (stage > 1) add(block + "downsample.0", block + "downsample.1", {width, inputs, 1, 1});
        inputs = width;
    }
    return weights;
}

/// A pristine model for NIQE in which every feature has a mean and a deviation of 1/4.
inline network::Weights plain_niqe_model() {
    network::Tensor covariance({36, 36}, 0.0F);
    for (int i = 0; i < 36; ++i) covariance.values()[i * 37] = 0.0625F;
    return {"plain", {{"mean", network::Tensor({36}, 0.25F)}, {"covariance", covariance}}};
}

}  // namespace unshimmer::test
