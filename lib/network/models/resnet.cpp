#include "lib/network/models/resnet.hpp"

#include <cmath>
#include <opencv2/core.hpp>

#include "lib/network/models/layers.hpp"

namespace unshimmer::network {

namespace {

/// As `bn1` follows `conv1`, and `downsample.1` follows `downsample.0`.
std::string normalisation_of(std::string convolution) {
    if (convolution.ends_with("downsample.0")) return convolution.replace(convolution.size() - 1, 1, "1");
    return convolution.replace(convolution.rfind("conv"), 4, "bn");
}

void fold(const Weights& weights, const std::string& name, Weights& folded) {
    constexpr float epsilon = 1e-5F;
    const Tensor& given = weights.at(name + ".weight");
    const int outputs = weights.side(name + ".weight", 0);
    const auto statistic = [&](const char* part) {
        return weights.at(normalisation_of(name) + part).reshaped({outputs});
    };
    const Tensor gains = statistic(".weight"), offsets = statistic(".bias"), means = statistic(".running_mean"),
                 variances = statistic(".running_var");
    Tensor filters(given.shape(), given.values()), bias({outputs});
    for (int output = 0; output < outputs; ++output) {
        const float scale = gains.values()[output] / std::sqrt(variances.values()[output] + epsilon);
        filters.row().reshape(1, outputs).row(output) *= scale;
        bias.values()[output] = offsets.values()[output] - scale * means.values()[output];
    }
    folded.tensors[name + ".weight"] = filters;
    folded.tensors[name + ".bias"] = bias;
}

Term layer(const Term& x, const std::string& name, int stride, const Weights& folded) {
    return convolution(x, name, folded.side(name + ".weight", 0), {folded.side(name + ".weight", 2), stride});
}

Term block(const Term& x, const std::string& name, const Weights& folded) {
    const bool halves = folded.contains(name + ".downsample.0.weight");
    const Term inner = relu(layer(x, name + ".conv1", halves ? 2 : 1, folded));
    return relu(layer(inner, name + ".conv2", 1, folded) + (halves ? layer(x, name + ".downsample.0", 2, folded) : x));
}

}  // namespace

Weights folded_resnet(const Weights& weights) {
    constexpr std::string_view wanted = "a ResNet of basic blocks, such as ResNet-18";
    weights.expect("layer1.0.conv2.weight", wanted);
    if (weights.contains("layer1.0.conv3.weight")) {
        throw std::runtime_error(weights.source + ": has bottleneck blocks; use " + std::string(wanted));
    }
    Weights folded{weights.source};
    for (const auto& [name, tensor] : weights.tensors) {
        const bool is_convolution = name.ends_with("downsample.0.weight") || name.find("conv") != std::string::npos;
        if (is_convolution) fold(weights, name.substr(0, name.rfind('.')), folded);
    }
    return folded;
}

std::vector<Term> resnet_stages(const Term& pictures, const Weights& folded) {
    Term x = relu(layer(imagenet_normalised(pictures), "conv1", 2, folded));
    x = max_pool(pad(x, {x.side(0), x.side(1), x.side(2) + 1, x.side(3) + 1}), 3, 2);
    std::vector<Term> stages;
    for (std::string stage = "layer1"; folded.contains(stage + ".0.conv1.weight"); ++stage.back()) {
        for (int i = 0; i < folded.count(stage + '.', ".conv1.weight"); ++i) x = block(x, item(stage, i), folded);
        stages.push_back(x);
    }
    return stages;
}

}  // namespace unshimmer::network
