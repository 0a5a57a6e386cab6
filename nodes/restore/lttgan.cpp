#include "nodes/restore/lttgan.hpp"

#include <stdexcept>

#include "nodes/network/catalogue.hpp"

namespace unshimmer::restore {

namespace {

network::Weights read_weights(const std::filesystem::path& path) {
    if (network::is_onnx(path)) {
        throw std::runtime_error(path.string() +
                                 ": is ONNX, and LTT-GAN's weights in a safetensors file were expected; "
                                 "--method enhance runs an ONNX restorer");
    }
    return network::read_safetensors(path);
}

}  // namespace

LttGan::LttGan(const std::filesystem::path& weights, int forks, network::Backend backend)
    : LttGan(read_weights(weights), forks, backend) {}

LttGan::LttGan(const network::Weights& weights, int forks, network::Backend backend)
    : layout_(network::LttGanLayout::of(weights)), network_(lttgan_graph(layout_, forks), weights, backend) {}

LttGan::Inversion LttGan::invert(const cv::Mat& degraded) const {
    const std::vector<network::Tensor> outputs = network_.run({network::to_tensor(degraded)});
    return {ensemble_of(outputs[0]), outputs[1].row().reshape(1, layout_.levels())};
}

}  // namespace unshimmer::restore
