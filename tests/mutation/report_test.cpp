// Whatever is wrong with a report, `replay` gives a verdict or refuses it by name, and leaves the run's files alone.

#include "tests/support/mutation.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "lib/files/sha256.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace unshimmer::test {
namespace {

using Json = nlohmann::json;

/// A report in which the value at one place, of any depth, is lost or is swapped for an awkward or another one.
Json with_one_fault(Json report, Random& random) {
    const Json leaves = report.flatten();
    const auto any_place = [&] {
        Json::json_pointer place(std::next(leaves.begin(), static_cast<int>(random() % leaves.size())).key());
        while (random() % 3 == 0 && !place.parent_pointer().empty()) place.pop_back();
        return place;
    };
    static const Json awkward = Json::parse(R"([null, true, 0, -1, 0.5, 1e308, "", "-", "a\u0000", [], [[0]], {}])");
    const Json::json_pointer place = any_place();
    const std::uint64_t kind = random() % 4;
    if (kind == 0) return report.patch({{{"op", "remove"}, {"path", place.to_string()}}});
    report[place] = kind == 1 ? Json(report[any_place()]) : awkward.at(random() % awkward.size());
    return report;
}

TEST(MutatedReports, AreRefusedByNameOrGetAVerdict) {
    const TemporaryFolder folder;
    const std::string graph = folder.write("graph.json", R"({"version": 1, "params": {"output": null}, "nodes": {
        "frames": {"type": "pattern", "params": {"frames": 2}},
        "same": {"type": "pass", "inputs": {"in": "frames"}},
        "out": {"type": "write", "inputs": {"frame": "same"}, "params": {"path": "$output"}}}})");
    const std::string output = folder / "out.y4m";
    ASSERT_EQ(run_program({"run", graph, "-o", output, "--overwrite", "--report", folder / "sound.json"}).status, 0);
    const auto written = std::filesystem::last_write_time(output);
    Json sound = Json::parse(read_file(folder / "sound.json"));
    // The graph reads no file, so that no mutant can send it elsewhere. Its report still needs one to check.
    sound["runs"][0]["inputs"].push_back({{"path", graph}, {"sha256", files::sha256_of_file(graph)}});

    const auto replay = [&](Random& random) {
        const std::string text = with_one_fault(sound, random).dump();
        const Outcome outcome = run_program({"replay", folder.write("mutant.json", text)});
        if (outcome.status == 2) throw std::runtime_error(outcome.err);
        EXPECT_THAT(outcome.status, testing::AnyOf(0, 1)) << text;
        EXPECT_THAT(outcome.out, testing::StartsWith(outcome.status == 0 ? "identical\n" : "different\n")) << text;
    };
    EXPECT_SOUND(survey("mutant.json", replay, 40));
    EXPECT_EQ(std::filesystem::last_write_time(output), written);
}

}  // namespace
}  // namespace unshimmer::test
