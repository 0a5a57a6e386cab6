// The embedded engine, through its public headers and its shared library alone.

#include <gmock/gmock.h>

#include <future>
#include <thread>
#include <unshimmer/engine.hpp>

#include "plugins/harness.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer {
namespace {

using namespace std::chrono_literals;
using test::error_of;
using testing::AllOf;
using testing::HasSubstr;

/// A frame of one pixel.
Frame frame_of(std::uint8_t pixel, int element = US_U8) {
    auto* const data = new std::uint16_t(pixel);
    const us_tensor tensor{sizeof tensor, element, US_HOST, 3, {1, 1, 1}, data};
    const Value image =
        Value::adopt(host().make_tensor(&tensor, data, [](void* owned) { delete static_cast<std::uint16_t*>(owned); }));
    return Value::record({{"image", image}, {"time", pixel}});
}

class Embedded : public testing::Test {
protected:
    void SetUp() override { std::filesystem::copy(test::built_file("test-plugins/abi_1.so"), folder.path()); }

    const test::TemporaryFolder folder;
    const std::filesystem::path graph = folder.write("graph.json", R"({
        "version": 1, "params": {"gain": 1}, "inputs": ["frame"], "outputs": {"same": "copy", "byte": "previous"},
        "nodes": {"copy": {"type": "pass", "inputs": {"in": "frame"}},
                  "previous": {"type": "previous-byte", "inputs": {"frame": "frame"}, "params": {"gain": "$gain"}}}})");
    EngineOptions options{.plugin_folders = {folder.path()}, .threads = 2};
};

TEST_F(Embedded, GivesEveryFramesOutputsInOrderAndThenASummary) {
    std::int64_t results = 0;
    options.settings = {{"gain", 2}};
    options.on_result = [&](std::int64_t frame, const Value& outputs) {
        EXPECT_EQ(frame, results++);
        EXPECT_EQ(outputs["same"].get<int>("time"), frame);
        EXPECT_EQ(outputs.get<int>("byte"), 2 * std::max<std::int64_t>(frame - 1, 0));
    };
    Engine engine(graph, options);
    for (int i = 0; i < 200; ++i) ASSERT_TRUE(engine.push(frame_of(i)));
    const Value summary = engine.finish();
    EXPECT_EQ(results, 200);
    EXPECT_EQ(summary.get<int>("frames"), 200);
    EXPECT_EQ(summary.get<std::string>("release"), "first");
    EXPECT_THAT(error_of([&] { engine.push(frame_of(0)); }), HasSubstr("after `finish`"));
}

TEST_F(Embedded, GivesAResultWithoutWaitingForMoreFrames) {
    std::promise<void> answered;
    options.on_result = [&](std::int64_t, const Value&) { answered.set_value(); };
    Engine engine(graph, options);
    engine.push(frame_of(1));
    EXPECT_EQ(answered.get_future().wait_for(60s), std::future_status::ready);
}

TEST_F(Embedded, ASlowReceiverHoldsBackPush) {
    std::atomic<int> received = 0;
    options.on_result = [&](std::int64_t, const Value&) {
        std::this_thread::sleep_for(1ms);
        ++received;
    };
    Engine engine(graph, options);
    const int most_ahead = 2 * options.threads + 3;  // the budget, and the frame that is being handed over
    for (int pushed = 1; pushed <= 100; ++pushed) {
        engine.push(frame_of(0));
        ASSERT_LE(pushed - received, most_ahead);
    }
}

TEST_F(Embedded, AWrongGraphOrSettingIsRefusedAtOnce) {
    const auto refusal = [&](const std::filesystem::path& file) { return error_of([&] { Engine(file, options); }); };
    EXPECT_THAT(refusal("no-such-graph"), HasSubstr("no built-in graph `no-such-graph`"));
    EXPECT_THAT(refusal(folder / "absent.json"), HasSubstr("absent.json"));
    EXPECT_THAT(refusal("restore"), HasSubstr(R"(needs "inputs": ["frame"])"));
    options.settings = {{"previous.gain", 11}, {"gian", 1}};
    EXPECT_THAT(refusal(graph), AllOf(HasSubstr("11 is outside 0 to 10"), HasSubstr("`gian`")));
}

TEST_F(Embedded, AWrongFrameIsRefusedAndTheRunGoesOn) {
    Engine engine(graph, options);
    EXPECT_THAT(error_of([&] { engine.push(frame_of(1).with("image", {})); }), HasSubstr("`image`"));
    EXPECT_THAT(error_of([&] { engine.push({}); }), HasSubstr("`image`"));
    engine.push(frame_of(1));
    EXPECT_EQ(engine.finish().get<int>("frames"), 1);
}

TEST_F(Embedded, ANodesErrorIsThrownByALaterPushAndByFinish) {
    Engine engine(graph, options);
    const auto names_the_fault = AllOf(HasSubstr("abi_1.so: no image"), HasSubstr("`previous`"), HasSubstr("frame 0"));
    EXPECT_THAT(error_of([&] {
                    for (int i = 0; i < 100; ++i) engine.push(frame_of(0, US_U16));
                }),
                names_the_fault);
    EXPECT_THAT(error_of([&] { engine.finish(); }), names_the_fault);
}

TEST_F(Embedded, WhatTheReceiverThrowsFailsTheRun) {
    options.on_result = [](std::int64_t, const Value&) { throw std::logic_error("no room"); };
    Engine engine(graph, options);
    engine.push(frame_of(0));
    EXPECT_THAT(error_of([&] { engine.finish(); }), HasSubstr("no room"));
}

TEST_F(Embedded, StopFromACallbackReleasesPushAndEndsTheResults) {
    std::optional<Engine> engine;
    std::int64_t last = 0;
    options.on_result = [&](std::int64_t frame, const Value&) {
        last = frame;
        if (frame == 3) engine->stop();
    };
    engine.emplace(graph, options);
    int pushed = 0;
    while (engine->push(frame_of(0))) ASSERT_LT(++pushed, 100);
    engine->finish();
    EXPECT_EQ(last, 3);
}

TEST_F(Embedded, TwoRunsShareAProcessAndOneMayHaveNoFrames) {
    Engine idle(graph, options), busy(graph, options);
    busy.push(frame_of(0));
    EXPECT_EQ(busy.finish().get<int>("frames"), 1);
    EXPECT_EQ(idle.finish().get<int>("frames"), 0);
}

TEST_F(Embedded, ABrokenPluginIsOnlyAWarning) {
    folder.write("broken.so", "no library");
    std::vector<std::string> warnings;
    options.on_warning = [&](const std::string& message) { warnings.push_back(message); };
    const Engine engine(graph, options);
    EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("broken.so")));
}

TEST_F(Embedded, TheLibraryHasTheHarnessToo) {
    plugins::Harness node(folder / "abi_1.so", "previous-byte", {{"gain", 2}});
    EXPECT_EQ(node.process({{"frame", frame_of(4)}}).get<int>("number"), 8);
}

}  // namespace
}  // namespace unshimmer
