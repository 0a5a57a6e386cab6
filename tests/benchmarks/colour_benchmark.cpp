#include <benchmark/benchmark.h>

#include <opencv2/core.hpp>

#include "lib/media/colour/colour.hpp"
#include "lib/media/colour/planes.hpp"

namespace unshimmer::media {
namespace {

FramePtr full_hd_frame() {
    cv::setNumThreads(1);
    const FramePtr shape = new_frame();
    shape->format = AV_PIX_FMT_YUV420P;
    shape->width = 1920;
    shape->height = 1080;
    FramePtr frame = blank_like(*shape);
    for (const cv::Mat& plane : planes_of(*frame)) cv::randu(plane, 64, 192);
    return frame;
}

void read_1080p(benchmark::State& state) {
    const FramePtr frame = full_hd_frame();
    while (state.KeepRunning()) benchmark::DoNotOptimize(to_image(*frame));
}

void write_1080p_whole(benchmark::State& state) {
    const FramePtr frame = full_hd_frame();
    const cv::Mat image = to_image(*frame);
    while (state.KeepRunning()) draw(image, *frame);
}

void write_1080p_one_face(benchmark::State& state) {
    const FramePtr frame = full_hd_frame();
    const cv::Mat before = to_image(*frame);
    const cv::Mat image = before.clone();
    image({800, 400, 256, 256}) += cv::Scalar::all(9);
    while (state.KeepRunning()) draw_changes(image, before, *turned(*frame, {}));
}

BENCHMARK(read_1080p)->Unit(benchmark::kMillisecond);
BENCHMARK(write_1080p_whole)->Unit(benchmark::kMillisecond);
BENCHMARK(write_1080p_one_face)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace unshimmer::media
