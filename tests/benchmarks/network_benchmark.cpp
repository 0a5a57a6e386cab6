// One pass of each network for one face on each back end, and how that scales to two threads.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <opencv2/core/utility.hpp>

#include "lib/network/models/denoiser.hpp"
#include "lib/network/models/detector.hpp"
#include "lib/network/models/lttgan.hpp"
#include "lib/network/run/network.hpp"
#include "lib/network/store/catalogue.hpp"
#include "lib/recognise/describe/dlib_resnet.hpp"

namespace unshimmer::network {
namespace {

Graph graph_for(const Weights& weights) {
    if (weights.contains(LttGanLayout::mark)) return lttgan_graph(LttGanLayout::of(weights), 3);
    if (weights.contains(DenoiserLayout::mark)) return denoiser_graph(DenoiserLayout::of(weights));
    if (weights.contains(DetectorLayout::mark)) return detector_graph(DetectorLayout::of(weights), {1, 256, 256, 3});
    return recognise::dlib_graph(1);
}

void time_passes(benchmark::State& state, const char* model, Backend backend) {
    if (std::ranges::count(available_backends(), backend) == 0) return state.SkipWithMessage("not on this processor");
    const Weights weights = read_safetensors(find_model(model));
    const Graph graph = graph_for(weights);

    std::vector<Tensor> inputs;
    inputs.reserve(graph.inputs.size());
    for (const Term& input : graph.inputs) inputs.emplace_back(input.shape(), 0.5F);
    const Network network(graph, weights, backend);
    for (int pass = 0; pass < 4; ++pass) network.run(inputs);  // the first compiles it
    for ([[maybe_unused]] auto pass : state) benchmark::DoNotOptimize(network.run(inputs));
    state.SetItemsProcessed(state.iterations());
}

[[maybe_unused]] const bool registered = [] {
    cv::setNumThreads(1);
    for (const char* model : {"lttgan", "lttgan-256", "atddpm", "atddpm-256", "detector-2", "dlib"}) {
        for (const auto& [precision, backend] : {std::pair("bf16", Backend::openvino_bf16),
                                                 {"int8", Backend::openvino_int8},
                                                 {"fp32", Backend::openvino_fp32},
                                                 {"portable", Backend::opencv}}) {
            benchmark::RegisterBenchmark(fmt::format("{}/{}", model, precision), time_passes, model, backend)
                ->ThreadRange(1, 2)
                ->UseRealTime()
                ->Unit(benchmark::kMillisecond);
        }
    }
    return true;
}();

}  // namespace
}  // namespace unshimmer::network
