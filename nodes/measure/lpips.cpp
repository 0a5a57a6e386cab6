#include "nodes/measure/lpips.hpp"

#include <fmt/format.h>

#include <array>
#include <opencv2/core.hpp>

#include "nodes/imaging/pixels.hpp"
#include "nodes/network/fold.hpp"

namespace unshimmer::measure {

using namespace network;

namespace {

constexpr std::array convolutions_per_stage{2, 2, 3, 3, 3};

/// The squared difference between the two pictures' unit feature vectors, weighted by channel, at each pixel.
Term difference(const Term& pair, const Term& channel_weights) {
    const Term unit = pair * power(sum(pair * pair, {1}) + 1e-20, -0.5F);
    const Term gap = slice(unit, 0, 0, 1) - slice(unit, 0, 1, 1);
    return sum(gap * gap * channel_weights, {1});
}

/// Gives a map of differences for each stage, then the last stage's features.
Graph build(const Weights& weights, const Shape& shape) {
    Term x = input("pair", shape);
    Graph graph{{x}, {}};
    int layer = 0;  // as torchvision counts, with each ReLU and pooling
    for (std::size_t stage = 0; stage < convolutions_per_stage.size(); ++stage, ++layer) {
        if (stage > 0) x = max_pool(x, 2, 2);
        for (int i = 0; i < convolutions_per_stage[stage]; ++i, layer += 2) {
            const std::string name = fmt::format("features.{}", layer);
            x = relu(convolution(x, name, weights.side(name + ".weight", 0)));
        }
        const Term channel_weights = parameter(fmt::format("lin{}", stage), {1, x.side(1), 1, 1});
        graph.outputs.emplace_back(fmt::format("difference{}", stage), difference(x, channel_weights));
    }
    graph.outputs.emplace_back("features", mean(x, {2, 3}));
    return graph;
}

Network new_network(Weights weights, const Weights& channel_weights, Backend backend) {
    for (std::size_t stage = 0; stage < convolutions_per_stage.size(); ++stage) {
        const std::string name = fmt::format("lin{}", stage);
        const Tensor& row = channel_weights.at(name);
        weights.tensors[name] = row.reshaped({1, static_cast<int>(row.values().size()), 1, 1});
    }
    folded(build(weights, {2, 3, Lpips::least_side_px, Lpips::least_side_px}), weights);  // refuses a misfit now
    return {[weights](const std::vector<Shape>& shapes) { return build(weights, shapes[0]); }, weights, backend};
}

}  // namespace

Lpips::Lpips(Weights vgg, const Weights& channel_weights, Backend backend)
    : network_(new_network(std::move(vgg), channel_weights, backend)) {}

Lpips::Result Lpips::operator()(const cv::Mat& picture, const cv::Mat& reference) const {
    constexpr std::array shift{-0.030, -0.088, -0.188}, scale{0.458, 0.448, 0.450};  // of RGB in -1 to 1
    const Tensor pair({2, 3, picture.rows, picture.cols});
    for (const int item : {0, 1}) {
        std::array<cv::Mat, 3> planes;
        cv::split(imaging::converted(item == 0 ? picture : reference, CV_32FC3), planes.data());
        for (int c = 0; c < 3; ++c)
            planes[c].convertTo(pair.plane(item, c), CV_32F, 2 / scale[c], (-1 - shift[c]) / scale[c]);
    }
    const std::vector<Tensor> outputs = network_.run({pair});

    Result result{.features = outputs.back().row().reshape(1, 2)};
    for (std::size_t stage = 0; stage + 1 < outputs.size(); ++stage)
        result.distance += cv::mean(outputs[stage].row())[0];
    return result;
}

}  // namespace unshimmer::measure
