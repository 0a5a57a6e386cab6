#include <benchmark/benchmark.h>

#include <opencv2/core.hpp>

#include "lib/recognise/gallery/index.hpp"

namespace unshimmer::recognise {
namespace {

constexpr int length = 264;  // as the default recogniser gives

Signature random_signature(cv::RNG& random) {
    Signature signature{std::vector<float>(length), random.uniform(0.0F, 0.08F)};
    random.fill(signature.descriptor, cv::RNG::NORMAL, 0, 1);
    return signature;
}

/// One face against that many enrolled people, on one thread.
void search_gallery(benchmark::State& state) {
    cv::RNG random(1);
    std::vector<Entry> entries;
    entries.reserve(state.range(0));
    for (int person = 0; person < state.range(0); ++person) {
        entries.push_back({.name = std::to_string(person), .signature = random_signature(random)});
    }
    const Index index(entries);
    const Signature probe = random_signature(random);
    for (auto _ : state) benchmark::DoNotOptimize(index.search(probe, 20));
}
BENCHMARK(search_gallery)->Arg(100'000)->Arg(1'000'000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace unshimmer::recognise
