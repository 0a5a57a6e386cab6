#include <benchmark/benchmark.h>
#include <oneapi/tbb/global_control.h>

#include <unshimmer/without_ipp.hpp>
#include "lib/fusion/deconvolution.hpp"
#include "lib/fusion/fusion.hpp"
#include "tests/lib/fusion/bursts.hpp"

namespace unshimmer::fusion {
namespace {

/// One fused crop on one core. The arguments are the crop's side and the number of frames.
void fuse_crops(benchmark::State& state, Effort effort) {
    cv::setNumThreads(1);
    const WithoutIpp as_the_program_runs;
    const tbb::global_control one_core(tbb::global_control::max_allowed_parallelism, 1);
    std::vector<Exposure> exposures;
    for (const cv::Mat& frame : test::filmed(test::portrait_crop(int(state.range(0))), int(state.range(1)), 3)) {
        exposures.emplace_back(Shot{frame}, effort);
    }
    for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(fuse(exposures, exposures.size() / 2, effort));
}
BENCHMARK_CAPTURE(fuse_crops, video, Effort::video)->ArgsProduct({{128, 256, 512}, {9}})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(fuse_crops, still, Effort::still)
    ->ArgsProduct({{128, 256, 512}, {32}})
    ->Unit(benchmark::kMillisecond);

void deconvolve_crop(benchmark::State& state) {
    cv::setNumThreads(1);
    const WithoutIpp as_the_program_runs;
    const cv::Mat crop = test::filmed(test::portrait_crop(int(state.range(0))), 1, 4)[0];
    for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(deconvolve(crop, {}));
}
BENCHMARK(deconvolve_crop)->Arg(128)->Arg(256)->Arg(512)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace unshimmer::fusion
