// One pass of each restorer's network on each back end, and how that scales to two threads.

#include <benchmark/benchmark.h>

#include <algorithm>

#include "nodes/network/catalogue.hpp"
#include "nodes/network/models/denoiser.hpp"
#include "nodes/network/models/lttgan.hpp"
#include "nodes/network/network.hpp"

namespace unshimmer::network {
namespace {

void time_passes(benchmark::State& state, const Graph& graph, const Weights& weights) {
    const Backend backend = static_cast<Backend::Kind>(state.range(0));
    if (std::ranges::count(available_backends(), backend) == 0) return state.SkipWithMessage("not on this processor");
    state.SetLabel(std::string(to_string(backend)));

    std::vector<Tensor> inputs;
    inputs.reserve(graph.inputs.size());
    for (const Term& input : graph.inputs) inputs.emplace_back(input.shape(), 0.5F);
    const Network network(graph, weights, backend);
    network.run(inputs);  // compiles it
    for ([[maybe_unused]] auto pass : state) benchmark::DoNotOptimize(network.run(inputs));
    state.SetItemsProcessed(state.iterations());
}

void lttgan(benchmark::State& state) {
    const Weights weights = read_safetensors(find_model("lttgan"));
    time_passes(state, lttgan_graph(LttGanLayout::of(weights), 3), weights);
}

void denoiser(benchmark::State& state) {
    const Weights weights = read_safetensors(find_model("atddpm"));
    time_passes(state, denoiser_graph(DenoiserLayout::of(weights)), weights);
}

BENCHMARK(lttgan)->DenseRange(Backend::openvino_bf16, Backend::opencv)->ThreadRange(1, 2)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(denoiser)->DenseRange(Backend::openvino_bf16, Backend::opencv)->ThreadRange(1, 2)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace unshimmer::network
