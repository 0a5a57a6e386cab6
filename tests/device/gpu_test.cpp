// Guarantee 8 and the sample kernel, on the first GPU. UNSHIMMER_TRACE names a file for the trace of the overlapping
// streams.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <random>

#include "cli/evidence/timing.hpp"
#include "tests/device/checks.hpp"

namespace unshimmer::test {
namespace {

class StreamsOnAGpu : public testing::Test {
protected:
    void SetUp() override {
        const device::Gpus gpus = device::find_gpus();
        if (gpus.found.empty()) GTEST_SKIP() << gpus.why_none;
        gpu_ = device::open_gpu(0);
    }

    Rig rig() const { return {gpu_, queue_on_gpu}; }

private:
    std::shared_ptr<device::Device> gpu_;
};

TEST_F(StreamsOnAGpu, AFewRandomGraphsGiveTheHostsResults) {
    for (int seed = 0; seed < 10 && !HasFailure(); ++seed) check_random_graph(rig(), seed);
}

TEST_F(StreamsOnAGpu, ManyRandomGraphsGiveTheHostsResults) {
    const auto end = graph::Span::Clock::now() + std::chrono::seconds(5);
    int seed = 10;
    while (seed < 200 && !HasFailure() && graph::Span::Clock::now() < end) check_random_graph(rig(), seed++);
    fmt::print("| {} random graphs on {}\n", seed - 10, rig().device->name());
}

TEST_F(StreamsOnAGpu, MemoryIsBounded) { check_memory_is_bounded(rig()); }
TEST_F(StreamsOnAGpu, IdleMemoryMakesRoom) { check_idle_memory_makes_room(rig()); }
TEST_F(StreamsOnAGpu, RunningOutOfMemoryFailsOneClipClearly) { check_out_of_memory(rig()); }
TEST_F(StreamsOnAGpu, ATensorOutlivesItsRun) { check_a_tensor_outlives_its_run(rig()); }

TEST_F(StreamsOnAGpu, StreamsOverlap) {
    constexpr int kernels = 64;
    constexpr int kernel_ms = 8;
    cli::Timing timing(/*keep_each=*/true);
    auto first = graph::Span::Clock::time_point::max();
    auto last = graph::Span::Clock::time_point::min();
    check_streams_overlap(rig(), kernels, 1000 * kernel_ms, [&](const graph::Span& span) {
        timing.add(span);
        if (span.row.empty()) return;
        first = std::min(first, span.start);
        last = std::max(last, span.end);
    });
    if (const char* path = std::getenv("UNSHIMMER_TRACE")) {
        EXPECT_TRUE(std::ofstream(path) << timing.trace() << std::flush) << "cannot write " << path;
    }
    ASSERT_LT(first, last);

    // Spans would overlap even if kernels took turns, since a span includes the time that its kernel is held back.
    const double took_ms = std::chrono::duration<double, std::milli>(last - first).count();
    fmt::print("| {} kernels of {} ms on 4 streams took {:.0f} ms by the GPU's clock\n", kernels, kernel_ms, took_ms);
    EXPECT_LT(took_ms, kernels * kernel_ms / 1.5);
}

constexpr int frames = 4;
constexpr int height = 75;
constexpr int width = 101;

/// The samples of some frames of noise, after `times` of the sample's node.
template <class Sample>
std::vector<Sample> shaded(int times, const graph::RunOptions& options) {
    constexpr int samples = height * width * 3;
    plugins::Registry registry;
    registry.add(*unshimmer_plugin(&host()), "the sample");
    ScriptedGraph graph({frames}, [](Call& call) {
        const BlankTensor image = call.make_tensor(sizeof(Sample) == 1 ? US_U8 : US_U16, {height, width, 3});
        std::generate_n(static_cast<Sample*>(image.data), samples, std::mt19937(call.tick()));
        return Value::record({{"image", image.value}});
    });
    std::size_t last = 0;
    for (int i = 0; i < times; ++i) last = graph.add(*registry.find("vignette"), {0.5}, last);
    std::vector<Sample> all;
    const auto keep = [&](Call& call, const Input& frame, const Input& /*b*/) {
        const auto* first = static_cast<const Sample*>(call.get(frame)["image"].map().data);
        all.insert(all.end(), first, first + samples);
        return Value();
    };
    graph.add(serial, {keep}, last);
    EXPECT_EQ(messages_of(graph.run(options)), "");
    return all;
}

/// Two nodes in a row, each of which may round the other way.
template <class Sample>
void check_sample(const Rig& rig) {
    const std::vector<Sample> expected = shaded<Sample>(2, {});
    const std::vector<Sample> got = shaded<Sample>(2, rig.options());
    ASSERT_EQ(got.size(), expected.size());
    int worst = 0;
    for (std::size_t i = 0; i < got.size(); ++i) worst = std::max(worst, std::abs(got[i] - expected[i]));
    fmt::print("| the sample kernel, {} bits: at most {} levels from the host's\n", 8 * sizeof(Sample), worst);
    EXPECT_LE(worst, 2);
    EXPECT_EQ(rig.device->uploads, frames);
    EXPECT_EQ(rig.device->downloads, frames);
}

TEST_F(StreamsOnAGpu, TheSampleKernelAgreesWithItsHostForm) {
    check_sample<std::uint8_t>(rig());
    check_sample<std::uint16_t>(rig());
}

TEST(CudaSample, OnTheHostItKeepsTheMiddleAndDarkensTheCorners) {
    const auto before = shaded<std::uint16_t>(0, {});
    const auto after = shaded<std::uint16_t>(1, {});
    constexpr std::size_t middle = std::size_t{3} * (height / 2 * width + width / 2);
    EXPECT_EQ(after.at(middle), before.at(middle));
    EXPECT_NEAR(after.at(0), 0.512 * before.at(0), 0.001 * before.at(0) + 1);
}

}  // namespace
}  // namespace unshimmer::test
