#include <gmock/gmock.h>

#include <ctime>
#include <sstream>

#include "graph/json.hpp"
#include "tests/graph/support.hpp"
#include "tests/support/files.hpp"

namespace unshimmer::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

struct Camera {
    static constexpr auto name = "camera";
    Param<std::string> path{"path", "", "what to read"};
    Output frame{"frame", "frame"};

    std::vector<Value> clips(Call& /*call*/) const { return {}; }
    int open(Call& /*call*/) const { return 0; }
    bool next(int& /*state*/, Call& /*call*/) const { return false; }
};

struct Find {
    static constexpr auto name = "find";
    Input frame{"frame", "frame"};
    Output faces{"faces", "faces", adds("box")};

    void process(Call& /*call*/) const {}
};

struct Align {
    static constexpr auto name = "align";
    EachFace faces{needs("box"), adds("crop")};

    Face process(const Face& face) const { return face; }
};

struct Sharpen {
    static constexpr auto name = "sharpen";
    Param<int> forks{"forks", 3, {0, 3}, "how many"};
    Param<bool> plain{"plain", false, "whether"};
    EachFace faces{needs("crop")};

    Face process(const Face& face) const { return face; }
};

struct Save {
    static constexpr auto name = "save";
    Param<std::string> path{"path", required, "where to write"};
    Input in{"in", "any"};

    void process(Call& /*call*/) const {}
};

class GraphFile : public testing::Test {
protected:
    /// A graph with `video`, `found` and `crops`, and then these nodes.
    std::string graph_with(const std::string& nodes, const std::string& params = "") const {
        return R"({"version": 1, "params": {)" + params + R"(}, "nodes": {
            "video": {"type": "camera"},
            "found": {"type": "find", "inputs": {"frame": "video"}},
            "crops": {"type": "align", "inputs": {"faces": "found.faces"}},)" +
               nodes + "}}";
    }

    graph::Graph load(const std::string& text, const graph::Settings& settings = {}) const {
        return graph::load_graph(folder_.write("g.json", text), registry_, {settings, {folder_ / "shipped"}});
    }

    /// Each line of the error, less the test's folder.
    std::vector<std::string> faults(const std::string& text, const graph::Settings& settings = {}) const {
        std::vector<std::string> found;
        try {
            load(text, settings);
        } catch (const graph::SetupError& error) {
            std::istringstream lines(error.what());
            const std::string prefix = folder_.path().string() + "/";
            for (std::string line; std::getline(lines, line);)
                found.push_back(line.starts_with(prefix) ? line.substr(prefix.size()) : line);
        }
        return found;
    }

    /// The node that feeds the last node's first input.
    static std::string feeder(const graph::Graph& graph) {
        const auto edge = graph.nodes.back().inputs.at(0);
        return edge ? graph.nodes[edge->node].name : "nothing";
    }

    static constexpr auto method =
        R"({"version": 1, "params": {"forks": 2, "on": true}, "inputs": ["faces"], "outputs": {"faces": "sharp"},
        "nodes": {"sharp": {"type": "sharpen", "when": "$on", "inputs": {"faces": "faces"}, "params": {"forks": "$forks"}}}})";
    static constexpr auto save_m = R"(, "out": {"type": "save", "inputs": {"in": "m"}, "params": {"path": "x"}})";

    TemporaryFolder folder_;
    plugins::Registry registry_ = registry_of<Camera, Find, Align, Sharpen, Save>();
};

TEST_F(GraphFile, Guarantee1EveryFaultIsReportedAtOnceWithItsPlace) {
    const std::string text = graph_with(R"(
        "a": {"type": "sharpn"},
        "after-a": {"type": "sharpen", "inputs": {"faces": "a"}},
        "b": {"type": "sharpen", "inputs": {"faces": "crops"}, "params": {"forks": 7, "fork": 1}},
        "c": {"type": "sharpen", "inputs": {"faces": "found"}, "params": {"forks": "2"}},
        "d": {"type": "sharpen", "inputs": {"faces": "video", "frame": "video"}},
        "e": {"type": "sharpen", "inputs": {"faces": "f"}},
        "f": {"type": "sharpen", "inputs": {"faces": "e"}, "parms": {}},
        "g": {"type": "save", "inputs": {"in": "crops.stills"}, "params": {"path": "$nowhere"}},
        "h": {"type": "save", "inputs": {"in": "crop"}},
        "i": {"type": "find"},
        "j": {"type": "camera"})");
    EXPECT_THAT(faults(text),
                UnorderedElementsAre("g.json: nodes.a.type: there is no kind of node `sharpn`; did you mean `sharpen`?",
                                     "g.json: nodes.b.params.forks: 7 is outside 0 to 3",
                                     "g.json: nodes.b.params.fork: there is no parameter `fork`; did you mean `forks`?",
                                     "g.json: nodes.c.inputs.faces: `c` needs `crop`, which `align` adds",
                                     "g.json: nodes.c.params.forks: expected a whole number from 0 to 3, got \"2\"",
                                     "g.json: nodes.d.inputs.faces: expected faces, got frame from `video`",
                                     "g.json: nodes.d.inputs.frame: there is no input `frame` (there are: faces)",
                                     "g.json: nodes.e: these nodes form a cycle: e -> f -> e",
                                     "g.json: nodes.f: there is no key `parms`; did you mean `params`?",
                                     "g.json: nodes.g.inputs.in: there is no output `stills` (there are: faces)",
                                     "g.json: nodes.g.params.path: there is no graph parameter `nowhere`",
                                     "g.json: nodes.h.inputs.in: there is no node `crop`; did you mean `crops`?",
                                     "g.json: nodes.h.params.path: needs a value (where to write)",
                                     "g.json: nodes.i.inputs: `find` needs the input `frame`",
                                     "g.json: nodes: a graph has one source, but these are all sources: `video`, `j`"));
}

TEST_F(GraphFile, AnExposedParameterIsTheGraphsOwnUnderEitherName) {
    const std::string text = graph_with(R"(
        "m": {"type": "sharpen", "inputs": {"faces": "crops"}, "expose": ["forks"]},
        "out": {"type": "save", "inputs": {"in": "m"}, "expose": [{"path": "output"}]})",
                                        R"("output": "usual")");
    EXPECT_EQ(load(text).nodes[3].params[0].as<int>(), 3);
    EXPECT_EQ(load(text).nodes[4].params[0].as<std::string>(), "usual");
    EXPECT_EQ(load(text, {{"forks", "1"}}).nodes[3].params[0].as<int>(), 1);
    EXPECT_EQ(load(text, {{"output", "mine"}}).nodes[4].params[0].as<std::string>(), "mine");
}

TEST_F(GraphFile, AnIncludedSwitchTakesTheTruthOfAPathThatItsIncluderTests) {
    folder_.write("inner.json", R"({"version": 1, "inputs": ["faces"], "nodes": {
        "sharp": {"type": "sharpen", "inputs": {"faces": "faces"}, "expose": ["plain"]}}})");
    const auto plain = [&](const std::string& when) {
        const std::string text =
            graph_with(R"("m": {"type": "graph", "inputs": {"faces": "crops"}, "when": )" + when + R"(,
            "params": {"file": "inner.json"}, "expose": [{"plain": "x"}]})");
        return load(text, {{"x", "false"}}).nodes.back().params[1].as<bool>();
    };
    EXPECT_TRUE(plain(R"("$x")"));
    EXPECT_FALSE(plain("true"));
}

TEST_F(GraphFile, WhenReadsAnExposedParameterAsItsNodeDoes) {
    const std::string text =
        graph_with(R"("m": {"type": "sharpen", "when": ["$plain", "$forks"], "inputs": {"faces": "crops"},
        "expose": ["plain", "forks"]})");
    EXPECT_EQ(load(text, {{"plain", "true"}, {"forks", "1"}}).nodes.size(), 4);
    EXPECT_EQ(load(text, {{"plain", "false"}, {"forks", "1"}}).nodes.size(), 3);
    EXPECT_EQ(load(text, {{"plain", "true"}, {"forks", "0"}}).nodes.size(), 3);
}

TEST_F(GraphFile, AWrongExposureIsAFault) {
    const auto with = [&](const std::string& keys) {
        return faults(graph_with(R"("m": {"type": "sharpen", "inputs": {"faces": "crops"}, )" + keys + "}"));
    };
    EXPECT_THAT(with(R"("expose": ["fork"])"), ElementsAre(HasSubstr("did you mean `forks`?")));
    EXPECT_THAT(with(R"("expose": [1])"), ElementsAre(HasSubstr("nodes.m.expose: expected a name")));
    EXPECT_THAT(with(R"("expose": [{"forks": 1}])"), ElementsAre(HasSubstr("nodes.m.expose.forks: expected a name")));
    EXPECT_THAT(with(R"("expose": ["forks"], "params": {"forks": 1})"), ElementsAre(HasSubstr("set twice")));
}

TEST_F(GraphFile, ParametersAreDeclaredByTheNodesThatTheyReach) {
    folder_.write("method.json", method);
    const auto file = folder_.write("g.json", R"({"version": 1, "help": {"to": "our words"}, "nodes": {
        "m": {"type": "graph", "inputs": {"faces": "m"}, "params": {"file": "method.json", "on": false},
              "expose": [{"forks": "splits"}]},
        "out": {"type": "save", "when": "$to", "inputs": {"in": "m"}, "expose": [{"path": "to"}]}}})");
    const auto found = graph::parameters_of(file, registry_, {});
    ASSERT_THAT(found, ElementsAre(testing::Key("forks"), testing::Key("splits"), testing::Key("to")));
    EXPECT_EQ(found.at("splits").help, "how many");
    EXPECT_EQ(found.at("forks").help, "how many");
    EXPECT_EQ(found.at("forks").fallback.as<int>(), 2);
    EXPECT_THAT(found.at("forks").targets, ElementsAre("m/sharp.forks"));
    EXPECT_EQ(found.at("to").help, "our words");
    EXPECT_TRUE(found.at("to").own && !found.at("forks").own);
}

TEST_F(GraphFile, ANodeThatIsOnlyForItsReadersGoesWithThem) {
    const std::string text = graph_with(R"(
        "a": {"type": "sharpen", "when": "read", "inputs": {"faces": "crops"}},
        "b": {"type": "sharpen", "when": "read", "inputs": {"faces": "a"}},
        "out": {"type": "save", "when": "$to", "inputs": {"in": "b"}, "expose": [{"path": "to"}]})");
    const graph::Graph unread = load(text), read = load(text, {{"to", "x"}});
    ASSERT_EQ(unread.nodes.size(), 3);
    EXPECT_THAT(unread.nodes[2].unread, ElementsAre(0));
    ASSERT_EQ(read.nodes.size(), 6);
    EXPECT_TRUE(read.nodes[2].unread.empty());
}

TEST_F(GraphFile, ReadsTheSameWithAByteOrderMarkCommentsAndCrlf) {
    EXPECT_EQ(
        load(
            "\xEF\xBB\xBF// note\r\n{\"version\": 1, /* note */\r\n\r\n\"nodes\": {\"a\": {\"type\": \"camera\"}}}\r\n")
            .nodes.size(),
        1U);
}

TEST_F(GraphFile, AFileThatIsNoGraphGetsItsCause) {
    EXPECT_THAT(faults("{\n\"version\": 1,\n}"), ElementsAre(AllOf(HasSubstr("g.json"), HasSubstr("line 3"))));
    EXPECT_THAT(faults(""), ElementsAre(HasSubstr("empty input")));
    EXPECT_THAT(faults("[]"), ElementsAre(HasSubstr("not a graph")));
    EXPECT_THAT(faults(std::string("\xFF\xFE{\0}\0", 6)), ElementsAre(HasSubstr("save it in UTF-8")));
    EXPECT_THAT(faults("<!doctype html>"), ElementsAre(HasSubstr("not a graph")));
    EXPECT_THAT(faults("\xFF\xD8" + std::string(5 << 20, '\0')), ElementsAre(HasSubstr("not a graph")));
    EXPECT_THAT(faults(std::string(100'000, '[')), ElementsAre(HasSubstr("nests")));
    EXPECT_THAT(faults(R"({"version": 2, "new": 1})"), ElementsAre(HasSubstr("later release")));
    EXPECT_THAT(faults(R"({"version": 1})"), ElementsAre(HasSubstr("needs a source")));
    EXPECT_THAT(faults(graph_with(R"("found": {"type": "find"})")), ElementsAre(HasSubstr("\"found\" is given twice")));
}

TEST_F(GraphFile, ACommonSlipIsNamedInPlainWords) {
    EXPECT_THAT(faults(R"({"version": 1,})"), ElementsAre(HasSubstr("column 15: remove the comma before this }")));
    EXPECT_THAT(faults(R"({"inputs": ["a",]})"), ElementsAre(HasSubstr("remove the comma before this ]")));
    EXPECT_THAT(faults(R"({"version": 1 "nodes": {}})"), ElementsAre(HasSubstr("a comma is missing")));
    EXPECT_THAT(faults(R"({"inputs": ["a" "b"]})"), ElementsAre(HasSubstr("a comma is missing")));
    EXPECT_THAT(faults("{“version”: 1}"), ElementsAre(HasSubstr("straight double quotes")));
    EXPECT_THAT(faults("{'version': 1}"), ElementsAre(HasSubstr("straight double quotes")));
}

TEST_F(GraphFile, ALongListOfObjectsIsReadInLinearTime) {
    std::string text = "[";
    for (int i = 0; i < 300'000; ++i) text += "{},";
    const std::clock_t start = std::clock();
    EXPECT_THAT(faults(text + "{}]"), ElementsAre(HasSubstr("not a graph")));
    EXPECT_LT(std::clock() - start, 10 * CLOCKS_PER_SEC);  // in quadratic time it takes over 30 s
}

TEST_F(GraphFile, NodesMayBeListedInAnyOrder) {
    const auto graph =
        load(R"({"version": 1, "nodes": {"b": {"type": "find", "inputs": {"frame": "a"}}, "a": {"type": "camera"}}})");
    EXPECT_EQ(graph.nodes.front().name, "a");
    EXPECT_EQ(feeder(graph), "a");
}

TEST_F(GraphFile, TypedSettingsTakeTheTypeOfTheirParameter) {
    const std::string text =
        graph_with(R"("s": {"type": "sharpen", "inputs": {"faces": "crops"}, "params": {"forks": "$n"}},
        "out": {"type": "save", "inputs": {"in": "s"}, "params": {"path": "$output"}})",
                   R"("n": null, "output": null)");
    const auto graph = load(text, {{"n", "1"}, {"output", "007"}});
    EXPECT_EQ(graph.nodes[3].params[0].as<int>(), 1);
    EXPECT_EQ(graph.nodes[4].params[0].as<std::string>(), "007");
    EXPECT_EQ(load(text, {{"output", "$n"}}).nodes[4].params[0].as<std::string>(), "$n");
    EXPECT_EQ(load(text, {{"output", "x"}}).nodes[3].params[0].as<int>(), 3);
    EXPECT_EQ(load(text, {{"output", "x"}, {"n", "1"}, {"s.forks", "0"}}).nodes[3].params[0].as<int>(), 0);
    EXPECT_THAT(faults(text, {{"outpot", "x"}}),
                ElementsAre(HasSubstr("--set output=VALUE"), HasSubstr("did you mean `output`?")));
}

TEST_F(GraphFile, TwoDollarSignsStandForOne) {
    const auto graph =
        load(graph_with(R"("out": {"type": "save", "inputs": {"in": "crops"}, "params": {"path": "$$5"}})"));
    EXPECT_EQ(graph.nodes.back().params[0].as<std::string>(), "$5");
}

TEST_F(GraphFile, AnIncludedGraphIsLaidFlatAndReachedBySettings) {
    folder_.write("shipped/method.json", method);
    folder_.write("beside.json", method);
    const auto including = [&](const std::string& params) {
        return graph_with(R"("m": {"type": "graph", "inputs": {"faces": "crops"}, "params": {)" + params + "}}" +
                          save_m);
    };
    const auto forks = [](const graph::Graph& graph) { return graph.nodes[3].params[0].as<int>(); };
    EXPECT_EQ(feeder(load(including(R"("file": "method")"))), "m/sharp");
    EXPECT_EQ(forks(load(including(R"("file": "beside.json")"))), 2);
    EXPECT_EQ(forks(load(including(R"("file": "method")"), {{"forks", "1"}})), 1);
    EXPECT_EQ(forks(load(including(R"("file": "method", "forks": 0)"), {{"forks", "1"}})), 0);
    EXPECT_EQ(forks(load(including(R"("file": "method")"), {{"m/sharp.forks", "1"}})), 1);
    EXPECT_EQ(feeder(load(including(R"("file": "method")"), {{"on", "false"}})), "crops");
    EXPECT_THAT(faults(including(R"("file": "method")"), {{"on", "no"}}),
                ElementsAre(HasSubstr("expected true or false")));
    EXPECT_THAT(faults(including(R"("file": "method", "fork": 0)")), ElementsAre(HasSubstr("did you mean `forks`?")));
    EXPECT_THAT(faults(including(R"("file": "metod")")), ElementsAre(HasSubstr("did you mean `method`?")));
    EXPECT_THAT(faults(including(R"("file": "g.json")")), ElementsAre(HasSubstr("includes itself")));
}

TEST_F(GraphFile, ASettingIsHeededOnlyIfItReachesANodeOrDecidesOne) {
    folder_.write("shipped/method.json", method);
    const std::string text = graph_with(R"(
        "m": {"type": "graph", "inputs": {"faces": "crops"}, "params": {"forks": 0}, "expose": [{"file": "method"}]},
        "off": {"type": "sharpen", "when": false, "inputs": {"faces": "m"}, "params": {"forks": "$bypassed"}},
        "idle": {"type": "sharpen", "when": "read", "inputs": {"faces": "m"}, "expose": [{"forks": "unread"}]},
        "out": {"type": "save", "inputs": {"in": "m"}, "expose": [{"path": "to"}]})",
                                        R"("spare": 1, "bypassed": 1)");
    graph::Settings settings{{"method", "method"}, {"on", "true"}, {"to", "x"}, {"video.path", "y"}};
    for (const char* idle : {"forks", "spare", "bypassed", "unread", "idle.forks"}) settings[idle] = "1";
    EXPECT_THAT(load(text, settings).heeded, ElementsAre("method", "on", "to", "video.path"));
}

TEST_F(GraphFile, AGraphThatAParameterChoosesTakesOnlyWhatItHas) {
    folder_.write("shipped/method.json", method);
    const std::string text = graph_with(R"("m": {"type": "graph", "inputs": {"faces": "crops"},
        "params": {"file": "$method", "on": "$folder", "other": 1}})" +
                                            std::string(save_m),
                                        R"("method": "method", "folder": null)");
    EXPECT_EQ(feeder(load(text, {{"folder", ""}})), "crops");
    EXPECT_EQ(feeder(load(text, {{"folder", "stills"}})), "m/sharp");
    EXPECT_EQ(feeder(load(text, {{"folder", "false"}})), "crops");
}

TEST_F(GraphFile, AChosenGraphThatDoesNotFitIsTheOneAtFault) {
    folder_.write("shipped/method.json", method);
    folder_.write("shipped/whole.json", R"({"version": 1, "nodes": {"a": {"type": "camera"}}})");
    const std::string text =
        graph_with(R"("m": {"type": "graph", "inputs": {"faces": "crops"}, "params": {"file": "$method"}},
        "out": {"type": "save", "inputs": {"in": "m.stills"}, "params": {"path": "x"}})",
                   R"("method": null)");
    const std::string mine = folder_.write("mine.json", method);
    EXPECT_THAT(
        faults(text, {{"method", "other"}}),
        ElementsAre("there is no method `other` (there are: method); for one of your own, name its .json file"));
    EXPECT_THAT(faults(text, {{"method", "lost.json"}}), ElementsAre("lost.json: there is no such graph file"));
    EXPECT_THAT(faults(text, {{"method", "whole"}}),
                ElementsAre(R"(shipped/whole.json: inputs: as the `method`, this graph needs "inputs": ["faces"])"));
    EXPECT_THAT(faults(text, {{"method", mine}, {"steps", "2"}}),
                ElementsAre("mine.json: outputs: as the `method` of this run, this graph needs the output `stills`",
                            testing::StartsWith("mine.json: there is no parameter `steps`")));
}

TEST_F(GraphFile, ABypassedNodeHandsOnItsInputOrElseNothing) {
    const auto with = [&](const std::string& node) {
        return graph_with(R"("m": {)" + node + "}" + save_m, R"("on": true)");
    };
    EXPECT_EQ(feeder(load(with(R"("type": "sharpen", "when": ["$on", "!$on"], "inputs": {"faces": "crops"})"))),
              "crops");
    EXPECT_EQ(feeder(load(with(R"("type": "not-installed", "when": false, "inputs": {"faces": "crops"})"))), "crops");
    EXPECT_EQ(feeder(load(with(R"("type": "find", "when": false, "inputs": {"frame": "video"})"))), "nothing");
    EXPECT_THAT(faults(with(R"("type": "sharpen", "when": false, "inputs": {"faces": "m"})")),
                ElementsAre(HasSubstr("feeds itself")));
    EXPECT_THAT(faults(with(R"("type": "sharpen", "when": "on", "inputs": {"faces": "crops"})")),
                ElementsAre(HasSubstr("\"$name\"")));
}

TEST_F(GraphFile, DotQuotesNames) {
    const auto graph = load(graph_with(R"("a \"b\"": {"type": "sharpen", "inputs": {"faces": "crops"}})"));
    EXPECT_THAT(graph::to_dot(graph), HasSubstr(R"("crops" -> "a \"b\"" [label="faces"];)"));
}

TEST(JsonText, IsValidWhateverTheValueHolds) {
    const Value value = Value::list({3, 0.5, std::nan(""), "a\"\n\xFF"});
    EXPECT_EQ(graph::to_json_text(value), "[\n  3,\n  0.5,\n  null,\n  \"a\\\"\\n\xEF\xBF\xBD\"\n]");
}

}  // namespace
}  // namespace unshimmer::test
