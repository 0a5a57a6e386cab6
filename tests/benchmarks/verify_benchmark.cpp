#include <benchmark/benchmark.h>

#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace unshimmer {
namespace {

/// The whole command, from its start: 32 frames with 24 px between the eyes, against a photograph.
void verify_clip(benchmark::State& state) {
    const test::TemporaryFolder folder;
    const std::string portrait = test::source_file("share/demo/portrait.png"), clip = folder / "near.mp4";
    test::run_program({"degrade", portrait, "-o", clip, "--frames", "32", "--shrink", "1.8"});
    for (auto _ : state) {
        const test::Outcome outcome = test::run_program({"verify", clip, portrait});
        if (!outcome.out.starts_with("match")) state.SkipWithError(outcome.out + outcome.err);
    }
}
BENCHMARK(verify_clip)->UseRealTime()->Iterations(5)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace unshimmer
