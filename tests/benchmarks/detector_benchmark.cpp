// A search of a whole frame with one face in it, and a search round that face alone, on one core.

#include <benchmark/benchmark.h>

#include <opencv2/core.hpp>

#include <unshimmer/without_ipp.hpp>
#include "lib/face/scan.hpp"
#include "tests/lib/imaging/portrait.hpp"

namespace unshimmer::face {
namespace {

/// The arguments are the frame's height, and whether the face's place is known.
void search(benchmark::State& state) {
    cv::setNumThreads(1);
    const WithoutIpp as_in_the_program;
    const auto height = int(state.range(0));
    cv::Mat frame(height, height * 16 / 9, CV_8UC3, cv::Scalar::all(110));
    test::portrait().copyTo(frame(cv::Rect(200, 100, 512, 512)));

    const Detector detector(load_scan(default_detector, network::backend_for("auto")));
    const cv::Rect2f box = detector.find(frame).at(0).box;
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(state.range(1) == 0 ? detector.find(frame) : detector.find_near(frame, {box}));
    }
}
BENCHMARK(search)
    ->ArgNames({"height", "near"})
    ->Args({720, 0})
    ->Args({1080, 0})
    ->Args({1080, 1})
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace unshimmer::face
