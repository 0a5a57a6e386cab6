// Files in each format's versions, as earlier releases wrote them. They must open in every later one: never remake
// them.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace unshimmer::test {
namespace {

TEST(Stored, AGalleryOfVersion1StillNamesItsPerson) {
    const Outcome outcome = run_program({"identify", source_file("share/demo/portrait.png"), "--gallery",
                                         source_file("tests/cli/stored/1.gallery"), "--json"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto best = nlohmann::json::parse(outcome.out).at("tracks").at(0).at("candidates").at(0);
    EXPECT_EQ(best.at("name"), "portrait");
    EXPECT_GT(best.at("score"), 0.99);
}

TEST(Stored, AReportOfVersion1StillReplays) {
    const TemporaryFolder folder;
    const Outcome outcome =
        run_program({"replay", source_file("tests/cli/stored/1.report.json"), "--folder", folder.path()});
    EXPECT_THAT(outcome.out, testing::StartsWith("identical\n")) << outcome.err;
}

}  // namespace
}  // namespace unshimmer::test
