#include "lib/network/run/gpu_queue.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <latch>

namespace unshimmer::network {
namespace {

using Tensors = std::vector<Tensor>;

std::future<float> ask(GpuQueue& streams, const GpuQueue::Pass& pass, float value, int width = 2) {
    return std::async(std::launch::async, [&streams, &pass, value, width] {
        const Tensor answer = streams.run(pass, {Tensor({1, width}, value)}).at(0);
        EXPECT_EQ(answer.shape(), (Shape{1, width}));
        return answer.values().back();
    });
}

TEST(GpuQueue, FillUpALoneCallsBatchOnAThreadOfTheirOwn) {
    GpuQueue streams(1);
    const GpuQueue::Pass pass{[caller = std::this_thread::get_id()](const Tensors& inputs) {
                                  EXPECT_NE(std::this_thread::get_id(), caller);
                                  EXPECT_EQ(inputs.at(0).shape(), (Shape{6, 5}));
                                  return inputs;
                              },
                              3};
    EXPECT_EQ(streams.run(pass, {Tensor({2, 5}, 1.0F)}).at(0).shape(), (Shape{2, 5}));
}

TEST(GpuQueue, GatherTheCallsThatWaitForOneNetworkAndShape) {
    GpuQueue streams(1);
    std::atomic<int> passes = 0;
    const auto slow_times = [&](float factor) {
        return [&passes, factor](Tensors inputs) {
            ++passes;
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            for (float& value : inputs[0].values()) value *= factor;
            return inputs;
        };
    };
    const GpuQueue::Pass doubling{slow_times(2), 4}, tripling{slow_times(3), 4};
    std::vector<std::future<float>> answers(32);
    for (int i = 0; i < 32; ++i) answers[i] = ask(streams, i % 2 == 0 ? doubling : tripling, i, i % 4 < 2 ? 2 : 3);
    for (int i = 0; i < 32; ++i) EXPECT_EQ(answers[i].get(), i * (2 + i % 2));
    EXPECT_LT(passes, 32);
}

TEST(GpuQueue, RunAsManyPassesAtOnceAsThereAreStreams) {
    GpuQueue streams(2);
    std::latch together(2);
    std::atomic<int> started = 0, under_way = 0;
    const GpuQueue::Pass pass{[&](const Tensors& inputs) {
        EXPECT_LE(++under_way, 2);
        if (++started <= 2) together.arrive_and_wait();
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        --under_way;
        return inputs;
    }};
    std::vector<std::future<float>> answers(8);
    for (int i = 0; i < 8; ++i) answers[i] = ask(streams, pass, i);
    for (int i = 0; i < 8; ++i) EXPECT_EQ(answers[i].get(), i);
}

TEST(GpuQueue, TellTheCallingThreadsWatchOfEachPass) {
    GpuQueue streams(1);
    const GpuQueue::Pass pass{[](const Tensors& inputs) { return inputs; }};
    std::vector<PassTime> times;
    const PassWatch watch([&](const PassTime& time) { times.push_back(time); });
    const auto before = std::chrono::steady_clock::now();
    streams.run(pass, {Tensor({1, 2}, 0.0F)});
    ask(streams, pass, 1).get();
    ASSERT_EQ(times.size(), 1);
    EXPECT_TRUE(before <= times[0].start && times[0].start <= times[0].end);
}

TEST(GpuQueue, HandAFailureToItsCallersAndGoOn) {
    GpuQueue streams(1);
    const GpuQueue::Pass failing{[](const Tensors&) -> Tensors { throw std::runtime_error("no"); }, 2};
    const GpuQueue::Pass sound{[](const Tensors& inputs) { return inputs; }};
    std::array answers{ask(streams, failing, 1), ask(streams, failing, 2), ask(streams, failing, 3)};
    for (auto& answer : answers) EXPECT_THROW(answer.get(), std::runtime_error);
    EXPECT_EQ(ask(streams, sound, 4).get(), 4);
}

}  // namespace
}  // namespace unshimmer::network
