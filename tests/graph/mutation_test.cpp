// Whatever is wrong with a graph, in its file or in a report, it is refused or it runs.

#include "tests/support/mutation.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "graph/snapshot.hpp"
#include "tests/graph/support.hpp"
#include "tests/support/files.hpp"

namespace unshimmer::graph {
namespace {

struct Count {
    static constexpr auto name = "count";
    Param<int> ticks{"ticks", 2, {1, 3}, "how many"};
    Output out{"out", "record", adds("tick")};

    std::vector<Value> clips(Call&) const { return {Value::record({{"name", "clip"}})}; }
    int open(Call&) const { return 0; }
    bool next(int& done, Call& call) const {
        call.set(out, Value::record({{"tick", done}}));
        return done++ < ticks;
    }
};

struct Join {
    static constexpr auto name = "join";
    Param<double> gain{"gain", 1.0, {0, 2}, "a number"};
    Param<std::string> mode{"mode", "a", one_of("a", "b"), "a choice"};
    Input in{"in", "record", needs("tick")};
    Input other{"other", "any", {}, Input::optional};
    Output out{"out", "record"};

    void process(Call& call) const { call.set(out, call.get(in)); }
};

constexpr auto outer = R"({"version": 1, "params": {"ticks": 3, "on": true, "unset": null}, "nodes": {
    "source": {"type": "count", "params": {"ticks": "$ticks"}},
    "part": {"type": "graph", "inputs": {"in": "source.out"}, "params": {"file": "inner.json", "on": "$on"}},
    "skipped": {"type": "join", "when": ["$on", "$unset"], "inputs": {"in": "part"}},
    "last": {"type": "join", "inputs": {"in": "skipped", "other": "part.out"}, "params": {"mode": "b"}}}})";
constexpr auto inner =
    R"({"version": 1, "params": {"on": false, "gain": 0.5}, "inputs": ["in"], "outputs": {"out": "b"},
    "nodes": {"a": {"type": "join", "when": "!$on", "inputs": {"in": "in"}},
              "b": {"type": "join", "inputs": {"in": "a", "other": "in"}, "params": {"gain": "$gain"}}}})";

class MutatedGraphs : public testing::Test {
protected:
    Graph load(const std::string& outer_text, const std::string& inner_text) const {
        folder.write("inner.json", inner_text);
        return load_graph(folder.write("outer.json", outer_text), registry, {});
    }

    const plugins::Registry registry = test::registry_of<Count, Join>();
    test::TemporaryFolder folder;
};

TEST_F(MutatedGraphs, AreRefusedByNameOrRun) {
    const auto attempt = [&](test::Random& random) {
        const Graph graph =
            random() % 2 == 0 ? load(test::mutated(outer, random), inner) : load(outer, test::mutated(inner, random));
        to_dot(graph);
        EXPECT_TRUE(run(graph, {.threads = 1}).is_clean());
    };
    EXPECT_SOUND(test::survey("er.json", attempt));
}

TEST_F(MutatedGraphs, InAReportAreRefusedOrRun) {
    const std::string sound = json_text(to_snapshot(load(outer, inner)));
    const auto attempt = [&](test::Random& random) {
        run(from_snapshot(read_json(folder.write("report.json", test::mutated(sound, random)), 1 << 20), registry),
            {.threads = 1});
    };
    EXPECT_SOUND(test::survey("", attempt));  // `replay` adds the file's name
}

}  // namespace
}  // namespace unshimmer::graph
