#include <benchmark/benchmark.h>

#include <unshimmer/without_ipp.hpp>
#include "lib/degrade/turbulence.hpp"

namespace unshimmer::degrade {
namespace {

/// 512 x 512 colour frames on one core. The argument is the aperture in pixels, which sets how many blurs are drawn.
void turbulence_512(benchmark::State& state) {
    cv::setNumThreads(1);
    const WithoutIpp as_the_program_runs;
    cv::Mat scene(512, 512, CV_32FC3);
    cv::randu(scene, cv::Scalar::all(0), cv::Scalar::all(1));
    Turbulence air(scene.size(), {.aperture_px = static_cast<double>(state.range(0))}, 1);
    for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(air.film(scene));
    state.SetItemsProcessed(state.iterations());
}
BENCHMARK(turbulence_512)->Arg(24)->Arg(Conditions{}.aperture_px)->Arg(128)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace unshimmer::degrade
