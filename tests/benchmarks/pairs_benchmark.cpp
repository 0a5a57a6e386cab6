// What it costs to feed a training: one example of each kind, on one thread.

#include <benchmark/benchmark.h>

#include <opencv2/core.hpp>

#include <unshimmer/without_ipp.hpp>
#include "lib/imaging/pixels.hpp"
#include "lib/pairs/augment.hpp"
#include "lib/pairs/scene.hpp"
#include "lib/pairs/spoil.hpp"
#include "lib/pairs/targets.hpp"
#include "tests/lib/imaging/portrait.hpp"

namespace unshimmer::pairs {
namespace {

void pair(benchmark::State& state, std::string_view kind) {
    cv::setNumThreads(1);
    const WithoutIpp as_in_the_program;
    const int size = static_cast<int>(state.range(0));
    const cv::Mat face = imaging::converted(test::portrait_crop(size * 5 / 4), CV_8UC3);
    const Spoiler spoiler(usual_filmed_share);
    Dice dice(1);
    for ([[maybe_unused]] auto _ : state) {
        const cv::Mat clean = augmented(face, size, 1, dice);
        if (kind != "clean")
            benchmark::DoNotOptimize(spoiler(clean, kind == "mix" ? spoiler.draw_kind(dice) : kind, dice));
    }
}
BENCHMARK_CAPTURE(pair, clean, "clean")->Arg(128)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(pair, elastic, "elastic")->Arg(128)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(pair, turbulence, "turbulence")->Arg(128)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(pair, averaged, "averaged")->Arg(128)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(pair, filmed, "filmed")->Arg(128)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(pair, mild, "mild")->Arg(128)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(pair, mix, "mix")->Arg(128)->Arg(256)->Iterations(600)->Unit(benchmark::kMillisecond);

void scene(benchmark::State& state) {
    cv::setNumThreads(1);
    const WithoutIpp as_in_the_program;
    const std::vector<Photograph> some{
        {.labels = {{{{180, 70, 90, 115}, test::portrait_landmarks(), 1}, true}}, .kept = test::portrait()}};
    Dice dice(1);
    for ([[maybe_unused]] auto _ : state)
        benchmark::DoNotOptimize(cell_targets(draw_scene(some[0], {.portraits = some}, dice).labels, scene_side));
}
BENCHMARK(scene)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace unshimmer::pairs
