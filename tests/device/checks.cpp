#include "tests/device/checks.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "device/streams.hpp"

namespace unshimmer::test {

void check_memory_is_bounded(const Rig& rig) {
    constexpr int streams = 2;
    ScriptedGraph graph({120}, rig.noise());
    graph.add(parallel, rig.mixer(/*delay_us=*/500));
    graph::RunOptions options = rig.options(2, streams);
    options.budget = 4;
    EXPECT_EQ(messages_of(graph.run(options)), "");

    // A call has its input on both sides and its output, and they are held by a tick in flight or an unfinished call.
    EXPECT_LE(rig.device->allocations, 3 * (options.budget + streams * (int{device::Streams::max_backlog} + 1)));
    EXPECT_EQ(rig.device->unfreed, 0);
    EXPECT_EQ(rig.device->downloads, 0);
}

void check_idle_memory_makes_room(const Rig& rig) {
    constexpr int large = 1 << 16;
    rig.device->capacity_bytes = 2 * sizeof(Mix::Word) * large;  // less than two of the scratch tensors
    ScriptedGraph graph({6}, rig.noise());
    const auto through_scratch = [&](int length) {
        return Rig::on_stream([&rig, length](Call& call, const Input& a, const Input& /*b*/) {
            const Value scratch = rig.mix(call, call.get(a), {}, {}, length);
            scratch.map();  // so that it is written by now, and only its reader is still to come
            return rig.mix(call, scratch, {}, {.delay_us = 2000});
        });
    };
    std::vector<Words> seen;
    graph.add(serial, reader(seen),
              graph.add(parallel, through_scratch(large + 1), graph.add(parallel, through_scratch(large))));

    graph.run();
    const std::vector<Words> expected = std::exchange(seen, {});
    graph::RunOptions options = rig.options();
    options.budget = 1;
    EXPECT_EQ(messages_of(graph.run(options)), "");
    EXPECT_TRUE(seen == expected);
}

void check_out_of_memory(const Rig& rig) {
    ScriptedGraph graph({1, 3}, rig.noise());
    std::vector<Words> seen;
    const auto greedy = [&](Call& call, const Input& a, const Input& /*b*/) {
        if (call.clip().get<int>("index") == 0) call.make_tensor(US_U8, {1 << 20, 1 << 20});
        return rig.mix(call, call.get(a));
    };
    graph.add(serial, reader(seen), graph.add(serial, Rig::on_stream(greedy)));
    const graph::RunResult result = graph.run(rig.options());

    const std::string message = messages_of(result);
    EXPECT_TRUE(message.starts_with("0: " + rig.device->name() + " is out of memory: 1048576.0 MiB more are needed"))
        << message;
    EXPECT_TRUE(message.ends_with("use fewer streams or threads, or smaller pictures (node `n1`, frame 0)\n"))
        << message;
    EXPECT_EQ(result.clips[0].ending, Ending::failed);
    EXPECT_EQ(result.clips[1].ending, Ending::complete);
    EXPECT_EQ(seen.size(), 3U);
}

void check_a_tensor_outlives_its_run(const Rig& rig) {
    const auto twice_mixed = [&](const graph::RunOptions& options) {
        Value kept;
        for (int run = 0; run < 2; ++run) {
            ScriptedGraph graph({1}, run == 0 ? rig.noise() : [last = kept](Call& /*call*/) { return last; });
            const auto keep = [&](Call& call, const Input& a, const Input& /*b*/) { return kept = call.get(a); };
            graph.add(serial, {keep}, graph.add(parallel, rig.mixer()));
            EXPECT_EQ(messages_of(graph.run(options)), "");
        }
        EXPECT_EQ(kept.layout().device, options.device);
        return words_of(kept);
    };
    EXPECT_EQ(twice_mixed(rig.options()), twice_mixed({}));
    EXPECT_EQ(rig.device->unfreed, 0);
}

void check_streams_overlap(const Rig& rig, int ticks, int delay_us,
                           const std::function<void(const graph::Span&)>& on_span) {
    using Time = graph::Span::Clock::time_point;
    struct Queued {
        Time start, end;
        std::string row;
    };
    std::map<std::int64_t, Time> call_starts;
    std::map<std::int64_t, Queued> work;

    ScriptedGraph graph({ticks}, rig.noise());
    graph.add(parallel, rig.mixer(delay_us));
    graph::RunOptions options = rig.options(2, 4);
    options.on_span = [&](const graph::Span& span) {
        if (on_span) on_span(span);
        if (span.node != "n1" || !span.tick) return;
        if (span.row.empty())
            call_starts[*span.tick] = span.start;
        else
            work[*span.tick] = {span.start, span.end, std::string(span.row)};
    };
    EXPECT_EQ(messages_of(graph.run(options)), "");
    ASSERT_EQ(std::ssize(work), ticks);

    const std::chrono::microseconds delay(delay_us);
    const std::chrono::microseconds drift(200);  // between the device's clock and the host's
    int overlaps = 0;
    for (const auto& [tick, one] : work) {
        EXPECT_TRUE(one.row >= "stream 0" && one.row <= "stream 3") << one.row;
        EXPECT_TRUE(one.start + drift >= call_starts[tick] && one.end - one.start >= delay * 9 / 10) << "tick " << tick;
        for (const auto& [other_tick, other] : work) {
            if (other_tick == tick || std::min(one.end, other.end) - std::max(one.start, other.start) < delay / 2)
                continue;
            EXPECT_NE(one.row, other.row);
            ++overlaps;
        }
    }
    EXPECT_GT(overlaps, 0);
}

}  // namespace unshimmer::test
