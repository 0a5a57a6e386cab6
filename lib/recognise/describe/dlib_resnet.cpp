#include "lib/recognise/describe/dlib_resnet.hpp"

#include <array>
#include <string>

namespace unshimmer::recognise {

using network::Term;

Trunk::Trunk(int batch) : chips(network::input("input", {batch, 3, dlib_side, dlib_side})) {
    struct Stage {
        int width;
        int blocks;
    };
    constexpr std::array<Stage, 5> stages{{{32, 3}, {64, 4}, {128, 3}, {256, 3}, {256, 1}}};

    int layers = 0;
    const auto layer = [&](const Term& x, int width, network::Window window) {
        return convolution(x, "layer." + std::to_string(layers++), width, window);
    };
    const auto block = [&](const Term& x, int width, bool halves) {
        const Term inner = relu(layer(x, width, halves ? network::Window{3, 2, 0} : network::Window{}));
        const Term change = layer(inner, width, {});
        if (!halves) return relu(x + change);
        // dlib adds tensors of unequal shape as if zeros followed the end of each axis.
        const Term shortcut = average_pool(x, 2, 2);
        const network::Shape shape{batch, width, shortcut.side(2), shortcut.side(3)};
        return relu(pad(shortcut, shape) + pad(change, shape));
    };

    Term x = (chips - network::parameter("mean", {1, 3, 1, 1})) * (1.0 / 256);
    x = max_pool(relu(layer(x, stages.front().width, {7, 2, 0})), 3, 2);
    for (const Stage& stage : stages) {
        for (int i = 0; i < stage.blocks; ++i) x = block(x, stage.width, i == 0 && &stage != &stages.front());
        maps.push_back(x);
    }
}

namespace {

Term pooled(const Trunk& trunk) {
    const Term& last = trunk.maps.back();
    return reshape(mean(last, {2, 3}), {last.side(0), last.side(1)});
}

Term descriptor(const Term& pooled) {
    return linear(pooled, {network::parameter("head.weight", {dlib_length, pooled.side(1)})});
}

}  // namespace

network::Graph dlib_graph(int batch) {
    const Trunk trunk(batch);
    return {{trunk.chips}, {{"embedding", descriptor(pooled(trunk))}}};
}

network::Graph dlib_feature_graph(int batch) {
    const auto halved = [&](const Term& map) {
        const Term half = average_pool(map, 2, 2);
        return reshape(half, {batch, half.side(1) * half.side(2) * half.side(3)});
    };
    const Trunk trunk(batch);
    const Term last = pooled(trunk);
    const std::vector parts{descriptor(last), last, halved(trunk.maps[3]), halved(trunk.maps[2])};
    return {{trunk.chips}, {{"features", concatenate(parts, 1)}}};
}

}  // namespace unshimmer::recognise
