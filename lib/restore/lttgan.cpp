#include "lib/restore/lttgan.hpp"

#include <stdexcept>

#include "lib/network/models/denoiser.hpp"
#include "lib/network/store/catalogue.hpp"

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

network::Network network_of(const network::Weights& weights, int forks, network::Backend backend, LttGan::Passes passes,
                            bool summarises) {
    using network::Branches;
    const auto layout = network::LttGanLayout::of(weights);
    const Branches branches = passes.wanted == LttGan::Wanted::mean ? Branches::mean : Branches::each;
    const auto build = [=](const std::vector<network::Shape>& shapes) {
        const int faces = shapes.at(0).at(0);
        network::Graph graph = lttgan_graph(layout, forks, faces, branches);
        if (summarises) graph.outputs[0].second = summary_of(graph.outputs[0].second, faces);
        return graph;
    };
    const network::Tensor probe = network::test_pattern({1, 3, layout.size_px(), layout.size_px()});
    const bool batches = forks == 0 || passes.wanted != LttGan::Wanted::branches;
    return {build, weights, backend, {probe}, batches ? passes.batch : 1};
}

}  // namespace

LttGan::LttGan(const std::filesystem::path& weights, std::optional<int> forks, network::Backend backend, Passes passes)
    : LttGan(read_weights(weights), forks, backend, passes) {}

LttGan::LttGan(const network::Weights& weights, std::optional<int> forks, network::Backend backend, Passes passes)
    : layout_(network::LttGanLayout::of(weights)),
      summarises_(backend.on_gpu() && forks.value_or(layout_.max_forks) > 0 && passes.wanted == Wanted::spread),
      network_(network_of(weights, forks.value_or(layout_.max_forks), backend, passes, summarises_)) {}

LttGan::Inversion LttGan::invert(const cv::Mat& degraded) const {
    const std::vector<network::Tensor> outputs = network_.run({network::to_tensor(degraded)});
    return {summarises_ ? estimate_of(outputs[0]) : estimate_of(ensemble_of(outputs[0])),
            outputs[1].row().reshape(1, layout_.levels())};
}

}  // namespace unshimmer::restore
