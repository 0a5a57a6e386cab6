// An embedded engine's whole life, from its constructor to `finish`, with one face in each frame.

#include <benchmark/benchmark.h>

#include <opencv2/core.hpp>
#include <unshimmer/engine.hpp>
#include <unshimmer/opencv.hpp>

#include "tests/lib/imaging/portrait.hpp"

namespace unshimmer {
namespace {

void restore_frames(benchmark::State& state) {
    cv::setNumThreads(1);
    const auto height = static_cast<int>(state.range(0)), frames = static_cast<int>(state.range(1));
    cv::Mat frame(height, height * 16 / 9, CV_8UC3, cv::Scalar::all(110));
    const cv::Rect head(100, 0, 256, 256);
    test::portrait()(head).copyTo(frame(head));

    for ([[maybe_unused]] auto run : state) {
        Engine engine("restore-frames");
        for (int index = 0; index < frames; ++index) engine.push(frame, index / 25.0);
        if (engine.finish().get_or("faces", 0) != frames) state.SkipWithError("the face was missed");
    }
}
BENCHMARK(restore_frames)
    ->ArgNames({"height", "frames"})
    ->Args({270, 1})
    ->Args({720, 25})
    ->Args({720, 250})
    ->Args({2160, 25})
    ->Iterations(1)
    ->MeasureProcessCPUTime()
    ->UseRealTime()
    ->Unit(benchmark::kSecond);

}  // namespace
}  // namespace unshimmer
