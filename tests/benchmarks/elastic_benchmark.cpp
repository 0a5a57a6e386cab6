// LTT-GAN's ElasticAug on a 512 px picture, on one core. elastic_peer.py times the same steps in albumentations.

#include <benchmark/benchmark.h>

#include "lib/degrade/elastic.hpp"
#include "tests/lib/imaging/portrait.hpp"

namespace unshimmer::degrade {
namespace {

void elastic(benchmark::State& state) {
    cv::setNumThreads(1);
    const cv::Mat picture = test::portrait();
    cv::RNG random(1);
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(elastic_degrade(picture, draw_elastic_values(ElasticPreset::lttgan, random), random));
    }
}
BENCHMARK(elastic)->Iterations(300)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace unshimmer::degrade
