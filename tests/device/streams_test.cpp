// Guarantee 8, on the test device.

#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>
#include <oneapi/tbb/task.h>

#include <future>
#include <latch>
#include <thread>

#include "tests/device/checks.hpp"
#include "tests/device/test_device.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::test {
namespace {

using namespace std::chrono_literals;
using device::Wait;
using testing::HasSubstr;

#ifdef __SANITIZE_THREAD__
constexpr bool under_thread_sanitizer = true;
#else
constexpr bool under_thread_sanitizer = false;
#endif

Rig test_rig(std::uint64_t seed = 0, std::chrono::microseconds max_delay = 200us) {
    return {make_test_device(seed, max_delay), [](void* stream, const Mix& mix) {
                queue_on_test_device(stream, [mix] {
                    std::this_thread::sleep_for(std::chrono::microseconds(mix.delay_us));
                    mix.apply_all();
                });
            }};
}

/// Work that nobody reads is done by the time that its node is told to close its clip, or to finish.
void check_work_ends_in_time(const Rig& rig) {
    constexpr int ticks = 6;
    for (const Style style : {per_clip, parallel}) {
        const auto done = std::make_shared<std::atomic<int>>(0);
        Script script = Rig::on_stream([done](Call& call, const Input& /*a*/, const Input& /*b*/) {
            queue_on_test_device(call.stream(), [done] {
                std::this_thread::sleep_for(5ms);
                ++*done;
            });
            return Value();
        });
        std::optional<int> done_by_then;
        script.close = [&](Call& /*call*/) { done_by_then = *done; };
        script.finish = [&](Call& /*call*/) { return Value::record({{"done", done_by_then.value_or(*done)}}); };
        ScriptedGraph graph({ticks});
        graph.add(style, script);
        EXPECT_EQ(graph.run(rig.options()).results.get<int>("done"), ticks);
    }
}

TEST(Guarantee8, RandomGraphsGiveTheHostsResultsWithTheFewestTransfers) {
    for (int seed = 0; seed < 120 && !HasFailure(); ++seed) check_random_graph(test_rig(seed), seed);
}

TEST(Guarantee8, MemoryIsBounded) { check_memory_is_bounded(test_rig()); }
TEST(Guarantee8, IdleMemoryMakesRoom) { check_idle_memory_makes_room(test_rig()); }
TEST(Guarantee8, RunningOutOfMemoryFailsOneClipClearly) { check_out_of_memory(test_rig()); }
TEST(Guarantee8, ATensorOutlivesItsRun) { check_a_tensor_outlives_its_run(test_rig()); }
TEST(Guarantee8, StreamsOverlapOnRowsOfTheTrace) { check_streams_overlap(test_rig(), 24, 3000); }
TEST(Guarantee8, AClipAndARunEndAfterTheirWork) { check_work_ends_in_time(test_rig()); }

struct Mutant {
    const char* name;
    Wait dropped;
    std::function<void(const Rig&, std::uint64_t seed)> check = check_random_graph;
    std::chrono::microseconds max_delay = 200us;

    friend std::ostream& operator<<(std::ostream& out, const Mutant& mutant) { return out << mutant.name; }
};

class WithoutAWait : public testing::TestWithParam<Mutant> {};

TEST_P(WithoutAWait, ACheckFails) {
    if (under_thread_sanitizer) GTEST_SKIP() << "these race on purpose";
    testing::TestPartResultArray failures;
    for (int seed = 0; seed < 200 && failures.size() == 0; ++seed) {
        const Rig rig = test_rig(seed, GetParam().max_delay);
        rig.device->dropped = GetParam().dropped;
        const testing::ScopedFakeTestPartResultReporter catcher(&failures);
        GetParam().check(rig, seed);
    }
    EXPECT_GT(failures.size(), 0);
}

auto unseeded(void (*check)(const Rig&)) {
    return [check](const Rig& rig, std::uint64_t /*seed*/) { check(rig); };
}

INSTANTIATE_TEST_SUITE_P(Guarantee8, WithoutAWait,
                         testing::Values(Mutant{"input", Wait::input}, Mutant{"state", Wait::state},
                                         Mutant{"result", Wait::result}, Mutant{"download", Wait::download},
                                         Mutant{"reuse", Wait::reuse}, Mutant{"staging", Wait::staging},
                                         Mutant{"close", Wait::close, unseeded(check_work_ends_in_time)},
                                         Mutant{"shortage", Wait::shortage, unseeded(check_idle_memory_makes_room)},
                                         Mutant{"backlog", Wait::backlog, unseeded(check_memory_is_bounded)},
                                         Mutant{"drain", Wait::drain, unseeded(check_work_ends_in_time)},
                                         Mutant{"clock", Wait::clock,
                                                unseeded([](const Rig& rig) { check_streams_overlap(rig, 8, 3000); }),
                                                3ms}),
                         testing::PrintToStringParamName());

TEST(Guarantee8, NoTbbWorkerWaitsAllocatesOrFrees) {
    if (under_thread_sanitizer) GTEST_SKIP() << "this build has no TBB workers";
    const auto is_worker = [] { return tbb::task::current_context() != nullptr; };
    ScriptedGraph host_only({1}, [&](Call& /*call*/) {
        EXPECT_TRUE(is_worker());
        return 0;
    });
    host_only.run();

    std::atomic<int> by_workers = 0;
    std::atomic<int> by_others = 0;
    for (int seed = 0; seed < 25; ++seed) {
        const Rig rig = test_rig(seed);
        rig.device->before_blocking = [&] { ++(is_worker() ? by_workers : by_others); };
        check_random_graph(rig, seed);
    }
    EXPECT_EQ(by_workers, 0);
    EXPECT_GT(by_others, 500);
}

TEST(Guarantee8, TheOnlyWorkerGoesOnWhileTheDeviceIsStuckAndAReaderWaits) {
    constexpr int ticks = 6;
    const Rig rig = test_rig();
    std::promise<void> reader_waits;
    std::promise<void> host_is_done;
    const auto unstuck = host_is_done.get_future().share();

    ScriptedGraph graph({ticks}, [&](Call& call) {
        if (call.tick() == 1) reader_waits.get_future().wait();
        if (call.tick() == ticks - 1) host_is_done.set_value();
        return rig.noise()(call);
    });
    const std::size_t stuck = graph.add(parallel, Rig::on_stream([&](Call& call, const Input& a, const Input& /*b*/) {
                                            queue_on_test_device(call.stream(), [unstuck] {
                                                EXPECT_EQ(unstuck.wait_for(20s), std::future_status::ready);
                                            });
                                            return rig.mix(call, call.get(a));
                                        }));
    graph.add(serial, {[&](Call& call, const Input& a, const Input& /*b*/) {
                  if (call.tick() == 0) reader_waits.set_value();
                  return words_of(call.get(a)).front();
              }},
              stuck);
    EXPECT_EQ(messages_of(graph.run(rig.options(/*threads=*/1))), "");
}

TEST(Guarantee8, AConstantIsUploadedOnceForAllStreams) {
    const Rig rig = test_rig();
    Value constant;
    Script script =
        Rig::on_stream([&](Call& call, const Input& /*a*/, const Input& /*b*/) { return rig.mix(call, constant); });
    script.setup = [&](Call& call) {
        call.use_stream();
        constant = rig.noise()(call);
    };
    ScriptedGraph graph({30});
    std::vector<Words> seen;
    graph.add(serial, reader(seen), graph.add(parallel, script));
    EXPECT_EQ(messages_of(graph.run(rig.options())), "");
    EXPECT_EQ(rig.device->uploads, 1);
    EXPECT_EQ(seen.size(), 30U);
    EXPECT_THAT(seen, testing::Each(seen.front()));
}

TEST(Guarantee8, ADeviceNodeMayReadItsOwnResultOnTheHost) {
    const Rig rig = test_rig();
    ScriptedGraph graph({10}, rig.noise());
    graph.add(parallel, Rig::on_stream([&](Call& call, const Input& a, const Input& /*b*/) {
                  Words expected(Mix::words);
                  Mix{.a = words_of(call.get(a)).data(), .out = expected.data()}.apply_all();
                  EXPECT_EQ(words_of(rig.mix(call, call.get(a), {}, {.delay_us = 500})), expected);
                  return Value();
              }));
    EXPECT_EQ(messages_of(graph.run(rig.options())), "");
}

TEST(Guarantee8, APluginOfTheFirstReleaseReadsADeviceTensor) {
    const Rig rig = test_rig();
    plugins::Registry registry;
    registry.load(built_file("test-plugins/abi_1.so"));
    ScriptedGraph graph({3});
    const std::size_t frames =
        graph.add(parallel, Rig::on_stream([](Call& call, const Input& /*a*/, const Input& /*b*/) {
                      const BlankTensor image = call.make_tensor(US_U8, {1, 1, 1});
                      queue_on_test_device(call.stream(), [data = image.data, tick = call.tick()] {
                          *static_cast<std::uint8_t*>(data) = 3 + tick;
                      });
                      return Value::record({{"image", image.value}});
                  }));
    std::vector<int> numbers;
    const auto keep = [&](Call& call, const Input& a, const Input& /*b*/) {
        return numbers.emplace_back(call.get(a).as<int>());
    };
    graph.add(serial, {keep}, graph.add(*registry.find("previous-byte"), {2}, frames));
    EXPECT_EQ(messages_of(graph.run(rig.options())), "");
    EXPECT_THAT(numbers, testing::ElementsAre(6, 6, 8));
}

TEST(Guarantee8, OnlyALentStreamMapsATensorOnTheDevice) {
    const Rig rig = test_rig();
    ScriptedGraph graph({1}, rig.noise());
    graph.add(parallel,
              {[](Call& call, const Input& a, const Input& /*b*/) { return call.get(a).map(0, &call).rank; }});
    EXPECT_THAT(messages_of(graph.run(rig.options())), HasSubstr("only with the stream that the call was lent"));
}

TEST(Guarantee8, ADeviceThatFailsIsReportedWhetherOrNotItsResultsAreRead) {
    for (const bool is_read : {false, true}) {
        const Rig rig = test_rig();
        ScriptedGraph graph({2}, rig.noise());
        bool closed = false;
        Script script = Rig::on_stream([&](Call& call, const Input& a, const Input& /*b*/) {
            rig.device->broken = true;
            return rig.mix(call, call.get(a));
        });
        script.close = [&](Call& call) { closed = call.ending() == Ending::failed; };
        const std::size_t faulty = graph.add(is_read ? per_clip : parallel, script);
        std::vector<Words> seen;
        if (is_read) graph.add(serial, reader(seen), faulty);

        const graph::RunResult result = graph.run(rig.options());
        EXPECT_FALSE(result.is_clean());
        EXPECT_THAT(messages_of(result), HasSubstr("the device has failed"));
        EXPECT_EQ(closed, is_read);
        EXPECT_THAT(seen, testing::IsEmpty());
    }
}

TEST(Guarantee8, ANodeThatWaitsOnTheDeviceGetsAThreadForEachStreamAndRowsInTheTrace) {
    constexpr int streams = 5;
    std::latch all_at_once(streams);
    ScriptedGraph graph({1}, [](Call& /*call*/) { return std::vector<int>(streams); });
    const auto infer = [&](Call& call, const Input& /*a*/, const Input& /*b*/) {
        EXPECT_EQ(call.stream(), nullptr);
        const auto start = graph::Span::Clock::now();
        all_at_once.arrive_and_wait();
        call.trace("replica", start, start + 1s);
        return Value();
    };
    graph.add(mapped, {.process = infer, .setup = [](Call& call) { call.block(); }});

    const Rig rig = test_rig();
    graph::RunOptions options = rig.options(/*threads=*/1, streams);
    std::vector<graph::Span::Clock::duration> traced;
    options.on_span = [&](const graph::Span& span) {
        if (span.row == "replica") traced.push_back(span.end - span.start);
    };
    EXPECT_EQ(messages_of(graph.run(options)), "");
    EXPECT_EQ(traced, decltype(traced)(streams, 1s));
}

TEST(Guarantee8, AMissingGpuRefusesTheRunBeforeAnyNodeIsCreated) {
    ScriptedGraph graph({1});
    graph.add(parallel, {.setup = [](Call& /*call*/) { ADD_FAILURE(); }});
    EXPECT_THROW(graph.run({.device = 99}), graph::SetupError);
    EXPECT_THAT(error_of([&] { graph.run({.device = 99}); }),
                testing::ContainsRegex("cannot use cuda:99: .*(this build has no CUDA|NVIDIA driver|the last GPU)"));
    EXPECT_THAT(error_of([&] { graph.run({.streams = 0}); }), HasSubstr("at least one stream"));
}

}  // namespace
}  // namespace unshimmer::test
