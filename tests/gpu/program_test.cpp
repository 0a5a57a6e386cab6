// The program itself with --device cuda.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "tests/gpu/subjects.hpp"
#include "tests/lib/network/backends.hpp"
#include "tests/support/program.hpp"

namespace unshimmer::test {
namespace {

using Json = nlohmann::json;

constexpr auto graph_text = R"({"version": 1, "nodes": {
    "ramps": {"type": "pattern", "params": {"width": 256, "height": 256}},
    "whole": {"type": "detect", "inputs": {"frame": "ramps"}, "params": {"aligned": true}},
    "crops": {"type": "align", "inputs": {"frame": "ramps", "faces": "whole"}},
    "sharp": {"type": "gan-invert", "inputs": {"faces": "crops"}}}})";

class ProgramOnAGpu : public testing::Test {
protected:
    void SetUp() override {
        if (why_no_gpu()) GTEST_SKIP() << why_no_gpu();
    }

    Outcome run(int frames, const std::string& option, const std::string& file) const {
        return run_command({program, "run", folder.write("graph.json", graph_text), "--device", "cuda", "--json",
                            "--set", fmt::format("ramps.frames={}", frames), "--set",
                            "sharp.model=" + model_file("lttgan_256", folder), "--overwrite", option, file});
    }

    const std::string program = tree_file("bin/unshimmer");
    TemporaryFolder folder;
};

TEST_F(ProgramOnAGpu, TracesStreamsThatOverlap) {
    const char* const kept = std::getenv("UNSHIMMER_TRACE");
    const std::string file = kept ? kept : (folder / "trace.json").string();
    const Outcome outcome = run(200, "--trace", file);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.err, "");
    EXPECT_EQ(Json::parse(outcome.out)["faces"], 200);

    const Json events = Json::parse(read_file(file))["traceEvents"];
    std::set<int> rows;
    for (const Json& event : events) {
        const bool names_a_stream = event["ph"] == "M" && event["args"].value("name", "").starts_with("network stream");
        if (names_a_stream) rows.insert(event["tid"].get<int>());
    }
    std::map<double, double> passes;  // their ends, by their starts
    for (const Json& event : events) {
        if (event["ph"] != "X" || !rows.contains(event["tid"].get<int>())) continue;
        passes[event["ts"].get<double>()] = event["ts"].get<double>() + event["dur"].get<double>();
    }
    int overlapping = 0;
    for (double busy_until = 0; const auto& [start, end] : passes) {
        if (start < busy_until) ++overlapping;
        busy_until = std::max(busy_until, end);
    }
    fmt::print("| --trace: {} of {} passes on {} streams began while another was under way\n", overlapping,
               passes.size(), rows.size());
    EXPECT_GT(overlapping, 0);
}

TEST_F(ProgramOnAGpu, WritesAReportThatTheProcessorCanReplay) {
    const std::string file = folder / "report.json";
    const Outcome outcome = run(2, "--report", file);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(read_file(file), testing::HasSubstr("CUDA in fp32"));
    const Outcome replay = run_command({program, "replay", file});
    EXPECT_EQ(replay.status, 0) << replay.out << replay.err;
}

}  // namespace
}  // namespace unshimmer::test
