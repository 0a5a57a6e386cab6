// The program's frame: its command line, statuses, and the commands that deal with graphs.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "tests/cli/outcome.hpp"
#include "tests/support/files.hpp"

namespace unshimmer::test {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

constexpr auto chain = R"({"version": 1, "params": {"frames": 3}, "nodes": {
    "source": {"type": "pattern", "params": {"frames": "$frames"}},
    "sink": {"type": "pass", "inputs": {"in": "source"}}}})";

/// The first block of JSON on a page of the manual that comes after `heading`.
std::string example_in(const std::string& page, const std::string& heading) {
    const std::string text = read_file(source_file("docs/" + page));
    const std::size_t start = text.find('{', text.find("```json", text.find(heading)));
    return text.substr(start, text.find("```", start) - start);
}

TEST(Program, EveryCommandHasHelpWithAnExample) {
    const std::string overview = run_program({"--help"}).out;
    for (const std::string command : {"restore", "degrade", "enrol", "verify", "identify", "evaluate", "run", "check",
                                      "nodes", "model", "replay", "devices", "merge", "train", "gallery"}) {
        EXPECT_THAT(overview, HasSubstr("  " + command + " "));
        const Outcome help = run_program({command, "--help"});
        EXPECT_EQ(help.status, 0);
        EXPECT_THAT(help.out, HasSubstr("Examples:\n  unshimmer " + command));
    }
}

TEST(Program, ListsItsDevices) {
    EXPECT_THAT(run_program({"devices"}).out, AllOf(HasSubstr("cpu"), HasSubstr("This build")));
    EXPECT_EQ(Json::parse(run_program({"devices", "--json"}).out)["devices"][0]["device"], "cpu");
}

TEST(Program, RefusesAGpuThatItLacksAndWritesNothing) {
    const Json listing = Json::parse(run_program({"devices", "--json"}).out);
    const TemporaryFolder folder;
    const bool has_gpu = listing["devices"].size() > 1;
    if (has_gpu && listing["cuda_networks"]) GTEST_SKIP() << "this machine and build can use a GPU";
    EXPECT_THAT(run_program({"restore", source_file("share/demo/portrait.png"), "-o", folder / "out.png", "--report",
                             folder / "report.json", "--device", "cuda"}),
                exits_with(2, has_gpu ? "make cuda" : listing["why_no_gpu"].get<std::string>()));
    EXPECT_TRUE(is_empty(folder.path()));
}

TEST(Program, AWrongCommandLineGetsItsCauseAndStatus2) {
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{"restor"}, "did you mean `restore`?"},
        {{"restore", "a.mp4"}, "--output OUTPUT is missing"},
        {{"restore", "a.mp4", "b.mp4"}, "did you mean `--output b.mp4`?"},
        {{"identify", "a.mp4", "people"}, "did you mean `--gallery people`?"},
        {{"restore", "-o", "b.mp4"}, "INPUT is missing"},
        {{"restore", "a.mp4", "b.mp4", "-o", "c.mp4"}, "`b.mp4` is one argument too many"},
        {{"restore", "a.mp4", "-o", "b.mp4", "--metod=gan"}, "did you mean `--method`?"},
        {{"restore", "a.mp4", "-o", "b.mp4", "--method", "gam"}, "did you mean `gan`?"},
        {{"restore", "a.mp4", "-o", "b.mp4", "--threads", "0"}, "--threads: 0 is outside 1 to 256"},
        {{"restore", "a.mp4", "-o", "b.mp4", "--blend", "lots"}, "expected a number"},
        {{"restore", "a.mp4", "-o", "b.mp4", "--set", "forks"}, "expected NAME=VALUE"},
        {{"restore", "a.mp4", "-o", "b.mp4", "--set", "forks=7"}, "unshimmer: forks: 7 is outside 0 to 5"},
        {{"restore", "a.mp4", "-o", "b.mp4", "--device", "gpu"}, "expected cpu, cuda or cuda:N"},
        {{"restore", "a.mp4", "-o", "b.mp4", "--device", "cuda:1x"}, "expected cpu, cuda or cuda:N"},
        {{"restore", "a.mp4", "-o", "b.mp4", "--device", "cuda:999"}, "cannot use cuda:999"},
        {{"restore", "a.mp4", "-o", "b.mp4", "--streams", "0"}, "--streams: 0 is outside 1 to 32"},
        {{"restore", "a.mp4", "-o", "b.mp4", "--plugins", "nowhere"}, "--plugins nowhere: there is no such folder"},
        {{"nodes", "--plugins", plugin_file("basic")}, "this is a file; name the folder"},
        {{"nodes", "pixelate"}, "name its folder in --plugins"},
        {{"restore", "a.mp4", "-o", "b.mp4", "--method", "lttgan"},
         "no method `lttgan` (there are: diffusion, enhance, fuse, gan, none)"},
        {{"verify", "a.mp4", "b.png", "--method", "lttgan"}, "no method `lttgan` (there are: diffusion, enhance, f"},
        {{"restore", "no-such.mp4", "-o", "b.mp4"}, "no-such.mp4"},
        {{"run", "no-such.json", "--end", "2"}, "no-such.json: cannot read"},
        {{"restore", "a.mp4", "-o", "b.mp4", "--method", "no-such.json", "--its-own", "2"}, "no such graph file"},
        {{"restore", "a.mp4", "-o", "b.mp4", "--start_score", "1"}, "did you mean `--start-score`?"},
        {{"run", "no-such.json"}, "no-such.json: cannot read"}};
    for (const auto& [words, cause] : cases) {
        const Outcome outcome = run_program(words);
        EXPECT_THAT(outcome, exits_with(2, cause));
        EXPECT_EQ(outcome.out, "");
    }
}

TEST(Program, RunPrintsItsCountsAsJson) {
    const TemporaryFolder folder;
    const Outcome outcome = run_program({"run", folder.write("g.json", chain), "--set", "frames=7", "--json"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    Json summary = Json::parse(outcome.out);
    EXPECT_EQ(summary.erase("seconds"), 1U);
    EXPECT_EQ(
        summary,
        Json::parse(R"({"files": 1, "failed": 0, "damaged": 0, "skipped": 0, "frames": 7, "faces": 0, "tracks": 0})"));
}

TEST(Program, TracesEveryCallAndPrintsEachNodesTime) {
    const TemporaryFolder folder;
    const Outcome outcome =
        run_program({"run", folder.write("g.json", chain), "--trace", folder / "trace.json", "--times"});
    EXPECT_THAT(outcome.err, testing::ContainsRegex(" 3 +[0-9.]+  sink\n"));
    std::vector<int> frames;
    const Json trace = Json::parse(read_file(folder / "trace.json"));
    for (const Json& event : trace.at("traceEvents")) {
        if (event["name"] == "sink" && event["cat"] == "process") frames.push_back(event["args"]["frame"]);
    }
    EXPECT_THAT(frames, testing::UnorderedElementsAre(0, 1, 2));
}

TEST(Program, EveryShippedGraphPassesCheck) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_file("share/graphs"))) {
        if (entry.is_directory()) continue;
        EXPECT_THAT(run_program({"check", entry.path()}), exits_with(0)) << entry.path();
    }
}

TEST(Program, CheckDrawsAGraphInDot) {
    EXPECT_THAT(run_program({"check", "restore", "--dot"}).out,
                AllOf(HasSubstr("digraph {"), HasSubstr(R"("pasted" -> "out")")));
}

TEST(Program, TheManualsGraphsRunAsWritten) {
    const TemporaryFolder folder;
    const std::string portrait = source_file("share/demo/portrait.png");
    const auto graph = folder.write("mine.json", example_in("graphs.md", "# Graphs"));
    const auto method = folder.write("sharp.json", example_in("graphs.md", "## Including"));
    const auto both = folder.write("soft.json", example_in("graphs.md", "## Methods"));
    for (const Outcome& outcome : {run_program({"restore", portrait, "-o", folder / "c.png", "--method", both,
                                                "--strength", "0.8", "--faces", folder / "c", "--json"}),
                                   run_program({"run", graph, portrait, "-o", folder / "a.png", "--json"}),
                                   run_program({"restore", portrait, "-o", folder / "b.png", "--method", method,
                                                "--json", "--html", folder / "b.html"})}) {
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_EQ(Json::parse(outcome.out)["faces"], 1);
    }
}

TEST(Program, ABrokenPluginIsNamedAndStopsNothing) {
    const TemporaryFolder folder;
    folder.write("plugins/broken.so", "no library");
    EXPECT_THAT(run_program({"run", folder.write("g.json", chain), "--plugins", folder / "plugins"}),
                exits_with(0, "broken.so: cannot load this plugin"));
}

TEST(Program, SaysWhereAPluginWasNotFound) {
    const TemporaryFolder folder;
    const auto graph = folder.write("g.json", R"({"version": 1, "nodes": {"a": {"type": "pixelate"}}})");
    EXPECT_THAT(run_program({"check", graph, "--plugins", folder.path()}),
                exits_with(2, "there is no plugin here", "name its folder in --plugins"));
}

TEST(Program, AMethodIsOneFileWithOptionsOfItsOwnAndNeedNotMentionStills) {
    const TemporaryFolder folder;
    const std::string portrait = source_file("share/demo/portrait.png");
    const std::string method = folder.write("mine.json", R"({"version": 1, "inputs": ["faces"],
        "outputs": {"faces": "fused", "stills": "sharp"}, "nodes": {
            "fused": {"type": "fuse", "inputs": {"faces": "faces"}},
            "sharp": {"type": "deconvolve", "inputs": {"faces": "fused.stills"}, "expose": [{"amount": "my_amount"}]}}})");
    EXPECT_THAT(run_program({"restore", portrait, "-o", folder / "a.png", "--method", method, "--faces",
                             folder / "faces", "--my-amount", "0.5"}),
                exits_with(0));
    EXPECT_FALSE(std::filesystem::is_empty(folder / "faces"));
    EXPECT_THAT(run_program({"restore", "--method", method, "--help"}).out, HasSubstr("--my-amount X"));
    EXPECT_THAT(run_program({"verify", portrait, portrait, "--method", method}).out, testing::StartsWith("match"));
    EXPECT_THAT(run_program({"verify", portrait, portrait, "--my-amount", "9", "--method", method}),
                exits_with(2, "9 is outside 0 to 2"));
}

TEST(Program, RunTakesAGraphsParametersAsOptionsWithTheirNodesHelp) {
    const TemporaryFolder folder;
    const std::string graph = folder.write(
        "g.json", R"({"version": 1, "nodes": {"a": {"type": "pattern", "expose": [{"frames": "how_many"}]}}})");
    EXPECT_THAT(run_program({"run", graph, "--help"}).out,
                AllOf(HasSubstr("--how-many N"), HasSubstr("how many frames to give (default 25)")));
    EXPECT_EQ(Json::parse(run_program({"run", "--how-many", "3", graph, "--json"}).out)["frames"], 3);
    EXPECT_THAT(run_program({"run", graph, "--how-mani", "3"}), exits_with(2, "did you mean `--how-many`?"));
}

TEST(Program, ASettingThatChangesNothingGetsAWarning) {
    const TemporaryFolder folder;
    const std::string portrait = source_file("share/demo/portrait.png");
    const auto restore = [&](std::vector<std::string> words) {
        words.insert(words.begin(), {"restore", portrait, "-o", folder / "a.png", "--method", "fuse", "--overwrite"});
        return run_program(words);
    };
    EXPECT_THAT(restore({"--smoothing", "5"}), exits_with(0, "warning: `smoothing` has no effect"));
    EXPECT_EQ(restore({"--smoothing", "5", "--scene"}).err, "");
    EXPECT_THAT(restore({"--stills", "folder"}), exits_with(2, "did you mean `--faces folder`?"));
}

TEST(Program, StoredCopiesOfAGraphAndAMethodGiveWhatTheShippedOnesGive) {
    const TemporaryFolder folder;
    const std::string clip = source_file("share/demo/clip.mp4"), stored = source_file("tests/cli/stored/1.graphs");
    const auto outputs = [&](const std::string& name, std::vector<std::string> words) {
        words.insert(words.begin(),
                     {"restore", clip, "--end", "6", "-o", folder / (name + ".y4m"), "--faces", folder / name});
        EXPECT_THAT(run_program(words), exits_with(0));
        std::set<std::string> files{read_file(folder / (name + ".y4m"))};
        for (const auto& still : std::filesystem::directory_iterator(folder / name)) files.insert(read_file(still));
        return files;
    };
    const auto shipped = outputs("shipped", {});
    EXPECT_EQ(shipped.size(), 4);
    EXPECT_TRUE(outputs("graph", {"--graph", stored + "/restore.json"}) == shipped);
    // The stored method is the bare network, with none of the shipped one's safeguards. It includes `fuse`, which
    // blends between key frames unless it is told not to.
    const std::string every_frame = "restored/fused/fused.key_every=1";
    EXPECT_TRUE(outputs("method", {"--method", stored + "/gan.json", "--plain", "--set", every_frame}) ==
                outputs("plain", {"--plain"}));
}

TEST(Program, TheNodeReferenceAndTheSchemaAreCurrent) {
    EXPECT_TRUE(run_program({"nodes", "--all"}).out == read_file(source_file("docs/nodes.md")))
        << "run `make reference`";
    EXPECT_TRUE(run_program({"nodes", "--schema"}).out == read_file(source_file("share/graph.schema.json")))
        << "run `make reference`";
}

}  // namespace
}  // namespace unshimmer::test
