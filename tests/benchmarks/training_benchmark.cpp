// One step of each trainer at the recipe's batch size, on one core, with the samples ready. It needs the model vgg16.
// training_peer.py runs this beside the same steps of the Python recipe.

#include <benchmark/benchmark.h>

#include <opencv2/core.hpp>

#include "lib/network/store/catalogue.hpp"
#include "lib/train/recipe.hpp"
#include "tests/support/files.hpp"

namespace unshimmer::train {
namespace {

cv::Mat noise(int side) {
    cv::Mat picture(side, side, CV_8UC3);
    cv::randu(picture, 0, 256);
    return picture;
}

LossNetworks loss_networks() {
    return {.vgg = network::read_safetensors(network::find_model("vgg16"), "features."),
            .recogniser = network::read_safetensors(network::find_model("dlib"))};
}

void time_steps(benchmark::State& state, const std::function<Recipe()>& recipe, const Batch& batch) try {
    const auto trainer = load_trainer(test::built_file("lib"), {.device = "cpu", .threads = 1}, recipe());
    std::int64_t index = 0;
    const auto step = [&] {
        ++index;
        trainer->step(batch, {index, 0.5, 1e-5, static_cast<std::uint64_t>(index)});
    };
    while (index < 3) step();  // oneDNN compiles its kernels
    while (state.KeepRunning()) step();
} catch (const std::runtime_error& error) {
    state.SkipWithMessage(error.what());
}

Batch faces() { return Batch(12, {noise(128), noise(128)}); }

void lttgan(benchmark::State& state) {
    time_steps(state, [] { return LttGanRecipe{.loss_networks = loss_networks()}; }, faces());
}

void atddpm(benchmark::State& state) {
    time_steps(state, [] { return DenoiserRecipe{.loss_networks = loss_networks()}; }, faces());
}

void detector(benchmark::State& state) {
    cv::Mat targets = cv::Mat::zeros(24 * 24 + 12 * 12 + 6 * 6, 17, CV_32FC1);
    targets.rowRange(0, 8) = 1;
    time_steps(state, [] { return DetectorRecipe{}; }, Batch(24, {noise(192), targets}));
}

void prior(benchmark::State& state) {
    time_steps(state, [] { return PriorRecipe{.augment = 0.5}; }, faces());
}

BENCHMARK(lttgan)->Iterations(16)->Unit(benchmark::kMillisecond);
BENCHMARK(atddpm)->Iterations(16)->Unit(benchmark::kMillisecond);
BENCHMARK(detector)->Iterations(16)->Unit(benchmark::kMillisecond);
BENCHMARK(prior)->Iterations(16)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace unshimmer::train
