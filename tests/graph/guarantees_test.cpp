// The engine's guarantees at run time, numbered as docs/architecture.md has them.

#include <gmock/gmock.h>

#include <latch>
#include <mutex>
#include <thread>

#include "tests/graph/scripted.hpp"

namespace unshimmer::test {
namespace {

using testing::ElementsAre;

/// A script that looks only at the call and its first input.
Script doing(const std::function<Value(Call&, const Value&)>& body, Window window = {}) {
    return {[body](Call& call, const Input& a, const Input&) { return body(call, call.get(a)); }, window};
}

/// For a serial node: appends each number that it is given.
Script collecting(std::vector<double>& numbers) {
    return doing([&](Call&, const Value& in) { return numbers.emplace_back(in.as<double>()); });
}

Script passing() {
    return doing([](Call&, const Value& in) { return in; });
}

int clip_of(const Call& call) { return call.clip().get<int>("index"); }

TEST(Guarantee2OneThingForEachTick, AJoinPairsTicksAndSkipsThoseThatLackARequiredInput) {
    ScriptedGraph graph({6});
    const auto even =
        graph.add(parallel, doing([](Call& call, const Value& in) { return call.tick() % 2 == 0 ? in : Value(); }));
    const auto sum = [](Call& call, const Input& a, const Input& b) {
        return call.get(a).as<int>() + call.get(b).as<std::optional<int>>().value_or(100);
    };
    std::vector<double> optional, required;
    graph.add(serial, collecting(optional), graph.add(parallel, {sum}, 0, even));
    graph.add(serial, collecting(required), graph.add(parallel, {sum}, even, 0));
    graph.run();
    EXPECT_THAT(optional, ElementsAre(0, 101, 4, 103, 8, 105));
    EXPECT_THAT(required, ElementsAre(0, 4, 8));
}

TEST(Guarantee3ClipsAndRuns, AWindowEndsWithItsClipAndASinkSpeaksForTheRun) {
    ScriptedGraph graph({3, 1, 2});
    const auto reach =
        graph.add(parallel, doing([](Call& call, const Value&) { return 10 * call.past() + call.future(); }, {2, 1}));
    std::vector<double> seen;
    Script sink = collecting(seen);
    sink.finish = [&](Call&) { return Value::record({{"seen", seen.size()}}); };
    graph.add(serial, sink, reach);
    const Value summary = graph.run().summary();
    EXPECT_THAT(seen, ElementsAre(1, 11, 20, 0, 1, 10));
    EXPECT_EQ(summary.get<int>("seen"), 6);
    EXPECT_EQ(summary.get<int>("frames"), 6);
    EXPECT_EQ(summary.get<int>("files"), 3);
}

TEST(Guarantee3ClipsAndRuns, ASinkMayMarkAClipAsDoneOrRefuseThePlan) {
    ScriptedGraph graph({2, 3});
    std::vector<double> seen;
    Script sink = collecting(seen);
    sink.plan = [](const auto&) { return std::vector{true, false}; };
    graph.add(serial, sink);
    EXPECT_EQ(graph.run().summary().get<int>("skipped"), 1);
    EXPECT_THAT(seen, ElementsAre(0, 1, 2));

    sink.plan = [](const auto&) -> std::vector<bool> { throw std::runtime_error("two outputs collide"); };
    graph.add(serial, sink);
    EXPECT_THROW(graph.run(), graph::SetupError);
    EXPECT_EQ(seen.size(), 3U);
}

// In each of these, two calls wait for each other, so the test ends only if they overlap.
class Guarantee4DeclaredConcurrency : public testing::Test {
protected:
    Script meeting() {
        return doing([this](Call&, const Value&) {
            both_.arrive_and_wait();
            return 1;
        });
    }

private:
    std::latch both_{2};
};

TEST_F(Guarantee4DeclaredConcurrency, TicksOfAParallelNodeOverlap) {
    ScriptedGraph graph({2});
    graph.add(parallel, meeting());
    EXPECT_EQ(graph.run({.threads = 2}).clips[0].ticks, 2);
}

TEST_F(Guarantee4DeclaredConcurrency, TicksOfAReplicatedNodeOverlap) {
    ScriptedGraph graph({2});
    graph.add(replicated, meeting());
    EXPECT_EQ(graph.run({.threads = 2}).clips[0].ticks, 2);
}

TEST_F(Guarantee4DeclaredConcurrency, ItemsOfAMappedListOverlap) {
    ScriptedGraph graph({1}, [](Call&) { return Value::list({1, 2}); });
    graph.add(mapped, meeting());
    EXPECT_EQ(graph.run({.threads = 2}).clips[0].ticks, 1);
}

TEST_F(Guarantee4DeclaredConcurrency, ClipsOfAPerClipNodeOverlap) {
    ScriptedGraph graph({1, 1});
    graph.add(per_clip, meeting());
    EXPECT_EQ(graph.run({.threads = 2}).clips[1].ticks, 1);
}

TEST_F(Guarantee4DeclaredConcurrency, ABlockingNodeDoesNotHoldTheOnlyComputingThread) {
    ScriptedGraph graph({1});
    graph.add(serial_blocking, meeting());
    graph.add(parallel, meeting());
    EXPECT_EQ(graph.run({.threads = 1}).clips[0].ticks, 1);
}

TEST(Guarantee5BoundedMemory, ASlowNodeHoldsBackTheSource) {
    const auto token = std::make_shared<int>();
    long most_alive = 0;
    ScriptedGraph graph({300}, [&](Call&) {
        most_alive = std::max(most_alive, token.use_count());
        return Value::opaque("token", token);
    });
    const Script slow =
        doing([](Call&, const Value&) { return std::this_thread::sleep_for(std::chrono::microseconds(50)), Value(); },
              {2, 3});
    graph.add(per_clip, slow);
    graph.run({.threads = 4, .budget = 4});
    EXPECT_LE(most_alive, 4 + 2 + 3 + 4);  // the budget, the window, and a job that each thread is putting away
    EXPECT_EQ(token.use_count(), 1);
}

TEST(Guarantee6SameResultOnAnyThreads, SeedsDependOnTheRunNodeClipAndTickAlone) {
    const auto seeds = [](int threads, std::uint64_t seed) {
        ScriptedGraph graph({20, 20});
        std::vector<double> drawn, more;
        const Script draw = doing([](Call& call, const Value&) { return call.seed(call.tick()) >> 12U; });
        graph.add(serial, collecting(drawn), graph.add(parallel, draw));
        graph.add(serial, collecting(more), graph.add(parallel, draw));
        graph.run({.threads = threads, .seed = seed});
        drawn.insert(drawn.end(), more.begin(), more.end());
        return drawn;
    };
    const std::vector<double> drawn = seeds(1, 7);
    EXPECT_EQ(seeds(4, 7), drawn);
    EXPECT_NE(seeds(1, 8), drawn);
    EXPECT_EQ(std::set(drawn.begin(), drawn.end()).size(), 80U);
}

TEST(Guarantee7FaultsAreLocal, AnErrorFailsItsClipAloneAndIsReportedOnceWithItsNodeAndFrame) {
    ScriptedGraph graph({5, 50, 5});
    graph.add(per_clip, doing([](Call& call, const Value& in) {
                  if (clip_of(call) == 1 && call.tick() >= 3) throw std::runtime_error("no good");
                  return in;
              }));
    std::vector<Ending> endings;
    Script other_branch = passing();
    other_branch.close = [&](Call& call) { endings.push_back(call.ending()); };
    graph.add(serial, other_branch);

    std::vector<std::string> told;
    const auto result =
        graph.run({.threads = 4, .on_diagnostic = [&](const auto& said) { told.push_back(said.text()); }});
    EXPECT_THAT(told, ElementsAre("1: no good (node `n1`, frame 3)"));
    EXPECT_THAT(endings, ElementsAre(Ending::complete, Ending::failed, Ending::complete));
    EXPECT_EQ(result.summary().get<int>("frames"), 10);
    EXPECT_FALSE(result.is_clean());
}

TEST(Guarantee7FaultsAreLocal, AnErrorInTheMiddleOfAChainNamesItsNodeAndGoesNoFurther) {
    ScriptedGraph graph({9, 2});
    const std::size_t failing = graph.add(parallel, doing([](Call& call, const Value& in) {
                                              return call.tick() == 3 ? throw std::runtime_error("no good") : in;
                                          }),
                                          graph.add(parallel, passing()));
    std::vector<double> seen;
    graph.add(parallel, collecting(seen), failing);
    const auto result = graph.run({.threads = 1});
    EXPECT_EQ(result.clips[0].diagnostics.at(0).text(), "0: no good (node `n2`, frame 3)");
    EXPECT_EQ(result.clips[1].ending, Ending::complete);
    EXPECT_THAT(seen, ElementsAre(0, 1, 2, 0, 1));
}

TEST(Guarantee7FaultsAreLocal, EachNodeOfAChainWarnsInItsOwnName) {
    ScriptedGraph graph({1});
    const Script warning = doing([](Call& call, const Value& in) {
        call.warn("look");
        return in;
    });
    graph.add(parallel, warning, graph.add(replicated, warning, graph.add(parallel, warning)));
    std::vector<std::string> nodes;
    graph.run({.on_diagnostic = [&](const graph::Diagnostic& said) { nodes.push_back(said.node); }});
    EXPECT_THAT(nodes, ElementsAre("n1", "n2", "n3"));
}

TEST(Guarantee7FaultsAreLocal, AFailureToOpenOrCloseFailsTheClipForTheNodesAfter) {
    ScriptedGraph graph({2, 2, 2});
    Script first = passing();
    first.open = [](Call& call) { clip_of(call) == 0 ? throw std::runtime_error("cannot open") : void(); };
    first.close = [](Call& call) { clip_of(call) < 2 ? throw std::runtime_error("cannot close") : void(); };
    std::vector<Ending> endings;
    Script second = passing();
    second.close = [&](Call& call) { endings.push_back(call.ending()); };
    graph.add(serial, second, graph.add(per_clip, first));
    const auto result = graph.run();
    EXPECT_THAT(endings, ElementsAre(Ending::failed, Ending::failed, Ending::complete));
    EXPECT_EQ(result.clips[0].diagnostics.at(0).message, "cannot open");
    EXPECT_EQ(result.clips[1].diagnostics.at(0).message, "cannot close");
}

TEST(Guarantee7FaultsAreLocal, DamageIsReportedAndTheClipGoesOn) {
    ScriptedGraph graph({500});
    graph.add(per_clip, doing([](Call& call, const Value& in) {
                  call.warn("the same each time");
                  call.report_damage("a gap at " + std::to_string(call.tick()));
                  return in;
              }));
    const auto result = graph.run();
    EXPECT_EQ(result.clips[0].ending, Ending::complete);
    EXPECT_EQ(result.clips[0].diagnostics.size(), 102U);
    EXPECT_EQ(result.clips[0].diagnostics.back().message, "further messages from `n1` are not shown");
    EXPECT_FALSE(result.is_clean());
}

TEST(Guarantee7FaultsAreLocal, AStopEndsAnEndlessClipAndNoNodeSeesWorkThatWasCutShort) {
    std::atomic<bool> stop = false;
    ScriptedGraph graph({-1, 5});
    const auto work = graph.add(parallel, doing(
                                              [&](Call& call, const Value& in) {
                                                  if (call.tick() == 40) stop = true;
                                                  return call.cancelled() ? Value(-1) : in;
                                              },
                                              {0, 2}));
    std::vector<double> seen;
    std::vector<Ending> endings;
    Script sink = collecting(seen);
    sink.close = [&](Call& call) { endings.push_back(call.ending()); };
    graph.add(serial, sink, work);

    EXPECT_TRUE(graph.run({.threads = 4, .stop = &stop}).stopped);
    EXPECT_THAT(endings, ElementsAre(Ending::stopped));
    ASSERT_GE(seen.size(), 20U);
    for (std::size_t i = 0; i < seen.size(); ++i) EXPECT_EQ(seen[i], i);
}

TEST(Guarantee7FaultsAreLocal, EndingTheInputFinishesEveryTickThatWasRead) {
    std::atomic<bool> end_input = false;
    ScriptedGraph graph({-1, 5});
    std::atomic<std::int64_t> last_tick = -1;
    const auto work = graph.add(parallel, doing(
                                              [&](Call& call, const Value& in) {
                                                  if (call.tick() == 40) end_input = true;
                                                  if (call.future() == 0) last_tick = call.tick();
                                                  return call.cancelled() ? Value(-1) : in;
                                              },
                                              {0, 2}));
    std::vector<double> seen;
    std::vector<Ending> endings;
    Script sink = collecting(seen);
    sink.close = [&](Call& call) { endings.push_back(call.ending()); };
    graph.add(serial, sink, work);

    EXPECT_TRUE(graph.run({.threads = 4, .end_input = &end_input, .grace = std::chrono::hours(1)}).stopped);
    EXPECT_THAT(endings, ElementsAre(Ending::stopped));
    EXPECT_GE(last_tick, 42);
    ASSERT_EQ(seen.size(), last_tick + 1);
    for (std::size_t i = 0; i < seen.size(); ++i) EXPECT_EQ(seen[i], i);
}

TEST(Guarantee7FaultsAreLocal, WorkThatOutlastsTheGraceAfterTheInputHasEndedIsStopped) {
    std::atomic<bool> end_input = false;
    ScriptedGraph graph({-1});
    const auto endless = graph.add(parallel, doing([&](Call& call, const Value& in) {
                                       end_input = true;
                                       while (!call.cancelled()) std::this_thread::yield();
                                       return in;
                                   }));
    std::vector<double> seen;
    graph.add(serial, collecting(seen), endless);
    EXPECT_TRUE(graph.run({.end_input = &end_input, .grace = std::chrono::milliseconds(1)}).stopped);
    EXPECT_THAT(seen, testing::IsEmpty());
}

TEST(Guarantee7FaultsAreLocal, MappingOverWhatIsNoListFailsTheClip) {
    ScriptedGraph graph({3});
    graph.add(mapped, passing());
    EXPECT_EQ(graph.run().clips[0].diagnostics.at(0).message, "expected a list, got a number");
}

}  // namespace
}  // namespace unshimmer::test
