#include <gmock/gmock.h>

#include "kit/events.hpp"
#include "tests/graph/scripted.hpp"

namespace unshimmer::test {
namespace {

using testing::ElementsAre;

Script on_each_tick(const Step& step) {
    return {[step](Call& call, const Input&, const Input&) {
        step(call);
        return Value();
    }};
}

TEST(Events, ReachTheListenerAsTheyHappenAndAreNotKept) {
    std::vector<std::string> heard;
    ScriptedGraph graph({2, 1});
    graph.add(serial, on_each_tick([&](Call& call) {
                  announce(call, "seen", Value::record({{"what", std::to_string(call.tick())}}));
                  heard.emplace_back("returned");
              }));
    const auto listen = [&](const Value& event) {
        heard.push_back(event.get<std::string>("event") + " " + event.get<std::string>("what") + " in " +
                        event.get<std::string>("file"));
    };
    const graph::RunResult result = graph.run({.on_event = listen});
    EXPECT_THAT(heard, ElementsAre("seen 0 in 0", "returned", "seen 1 in 0", "returned", "seen 0 in 1", "returned"));
    EXPECT_TRUE(result.clips[0].notes.empty());
}

TEST(Events, ANoteOfThatNameThatIsNoEventStaysANote) {
    ScriptedGraph graph({1});
    graph.add(serial, on_each_tick([](Call& call) { call.note("event", "a wedding"); }));
    const graph::RunResult result = graph.run({.on_event = [](const Value&) { ADD_FAILURE(); }});
    EXPECT_EQ(result.clips[0].notes.size(), 1);
}

TEST(Notes, AreNotKeptForARunThatHasNoUseForThem) {
    ScriptedGraph graph({3});
    graph.add(serial, on_each_tick([](Call& call) { call.note("output", "still.png"); }));
    EXPECT_EQ(graph.run().clips[0].notes.size(), 3);
    EXPECT_TRUE(graph.run({.keep_notes = false}).clips[0].notes.empty());
}

}  // namespace
}  // namespace unshimmer::test
