// Files in each format's versions, as earlier releases wrote them. They must open in every later one: never remake
// them.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace unshimmer::test {
namespace {

/// What `identify` says of the demo's portrait, given a stored file for one of its options.
nlohmann::json track_with(const std::string& option, const std::string& stored) {
    const std::string portrait = source_file("share/demo/portrait.png");
    std::vector<std::string> words{"identify",    portrait, option,  source_file("tests/cli/stored/" + stored),
                                   "--precision", "fp32",   "--json"};
    if (option != "--gallery") words.insert(words.end(), {"--gallery", portrait});
    const Outcome outcome = run_program(words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return nlohmann::json::parse(outcome.out).at("tracks").at(0);
}

TEST(Stored, AGalleryOfEachVersionStillNamesItsPersonWithItsOwnRecogniser) {
    for (const char* stored : {"1.gallery", "2.gallery"}) {
        const auto track = track_with("--gallery", stored);
        EXPECT_EQ(track.at("decision"), "match") << stored;
        EXPECT_EQ(track.at("candidates").at(0).at("name"), "portrait");
        EXPECT_GT(track.at("candidates").at(0).at("score"), 0.99);
    }
}

TEST(Stored, ACalibrationOfEachVersionKeepsItsThresholds) {
    EXPECT_NEAR(track_with("--calibration", "1.calibration.json").at("threshold"), 0.90862, 1e-5);
    EXPECT_NEAR(track_with("--calibration", "2.calibration.json").at("threshold"), 0.99961, 1e-4);
}

TEST(Stored, AReportOfVersion1StillReplays) {
    const TemporaryFolder folder;
    const Outcome outcome =
        run_program({"replay", source_file("tests/cli/stored/1.report.json"), "--folder", folder.path()});
    EXPECT_THAT(outcome.out, testing::StartsWith("identical\n")) << outcome.err;
}

TEST(Stored, ACaseOfVersion1StillReplays) {
    const Outcome outcome = run_program({"replay", source_file("tests/cli/stored/1.case")});
    EXPECT_THAT(outcome.out, testing::StartsWith("identical\n")) << outcome.err;
}

}  // namespace
}  // namespace unshimmer::test
