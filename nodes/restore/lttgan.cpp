#include "nodes/restore/lttgan.hpp"

#include <stdexcept>

#include "nodes/network/catalogue.hpp"
#include "nodes/network/models/denoiser.hpp"

namespace unshimmer::restore {

namespace {

network::Weights read_weights(const std::filesystem::path& path) {
    if (network::is_onnx(path)) {
        throw std::runtime_error(path.string() +
                                 ": is ONNX, and LTT-GAN's weights in a safetensors file were expected; "
                                 "--method enhance runs an ONNX restorer");
    }
    network::Weights weights = network::read_safetensors(path);
    if (weights.contains(network::DenoiserLayout::mark)) {
        throw std::runtime_error(path.string() + ": is a denoiser, and not LTT-GAN; --method diffusion runs it");
    }
    return weights;
}

network::Network::Builder builder_of(const network::LttGanLayout& layout, int forks, bool summarises) {
    return [=](const std::vector<network::Shape>& shapes) {
        const int faces = shapes.at(0).at(0);
        network::Graph graph = lttgan_graph(layout, forks, faces);
        if (summarises) graph.outputs[0].second = summary_of(graph.outputs[0].second, faces);
        return graph;
    };
}

}  // namespace

LttGan::LttGan(const std::filesystem::path& weights, std::optional<int> forks, network::Backend backend, Passes passes)
    : LttGan(read_weights(weights), forks, backend, passes) {}

LttGan::LttGan(const network::Weights& weights, std::optional<int> forks, network::Backend backend, Passes passes)
    : layout_(network::LttGanLayout::of(weights)),
      forks_(forks.value_or(layout_.max_forks)),
      summarises_(backend.on_gpu() && forks_ > 0 && !passes.branches),
      network_(builder_of(layout_, forks_, summarises_), weights, backend,
               {network::test_pattern({1, 3, layout_.size_px(), layout_.size_px()})},
               summarises_ || forks_ == 0 ? passes.batch : 1) {}

LttGan::Inversion LttGan::invert(const cv::Mat& degraded) const {
    const std::vector<network::Tensor> outputs = network_.run({network::to_tensor(degraded)});
    return {summarises_ ? estimate_of(outputs[0]) : estimate_of(ensemble_of(outputs[0])),
            outputs[1].row().reshape(1, layout_.levels())};
}

}  // namespace unshimmer::restore
