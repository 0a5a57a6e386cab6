#include <gmock/gmock.h>

#include <opencv2/imgcodecs.hpp>

#include "lib/imaging/warp.hpp"
#include "tests/cli/outcome.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/support/files.hpp"

namespace unshimmer {
namespace {

using test::exits_with;
using test::run_program;
using testing::HasSubstr;

class Degrade : public testing::Test {
protected:
    test::Outcome degrade(const std::string& output, std::vector<std::string> options) const {
        options.insert(options.begin(), {"degrade", portrait, "-o", folder / output});
        return run_program(options);
    }

    const std::string portrait = test::source_file("share/demo/portrait.png");
    const test::TemporaryFolder folder;
};

TEST_F(Degrade, TheSeedAndTheMethodDecideThePicture) {
    const auto made = [&](const std::string& method, const std::string& seed) {
        EXPECT_EQ(degrade("out.png", {"--method", method, "--seed", seed, "--overwrite"}).status, 0);
        return test::read_file(folder / "out.png");
    };
    const std::string first = made("turbulence", "1");
    EXPECT_TRUE(made("turbulence", "1") == first);
    EXPECT_FALSE(made("turbulence", "2") == first);
    EXPECT_FALSE(made("elastic", "1") == first);
}

TEST_F(Degrade, RefusesAnOptionThatWouldHaveNoEffect) {
    EXPECT_THAT(degrade("out.png", {"--method", "elastic", "--strength", "3"}),
                exits_with(2, "is for --method turbulence"));
    EXPECT_THAT(degrade("out.png", {"--cn2", "1e-14", "--strength", "3"}), exits_with(2, "follows from --cn2"));
    EXPECT_THAT(degrade("out.png", {"--distance", "300"}), exits_with(2, "needs --cn2"));
    EXPECT_EQ(degrade("out.png", {"--method", "fog"}).status, 2);
    EXPECT_FALSE(std::filesystem::exists(folder / "out.png"));
}

TEST_F(Degrade, SteadyingItsClipGivesBackMoreOfThePortraitThanAFrame) {
    const auto filmed = degrade("clip.mp4", {"--frames", "16", "--shrink", "4", "--correlation", "0", "--json"});
    ASSERT_THAT(filmed.out, HasSubstr("\"frames\": 16")) << filmed.err;
    const cv::Mat truth = imaging::resample(cv::imread(portrait), {128, 128});
    const auto error_from = [&](const std::string& frames) {
        const auto steadied =
            run_program({"run", "steady", folder / "clip.mp4", "-o", folder / "steady.y4m", "--frames", frames,
                         "--overwrite", "--set", "stills=" + folder.path().string()});
        EXPECT_EQ(steadied.status, 0) << steadied.err;
        return test::rms(cv::imread(folder / "clip.mp4-still.png"), truth);
    };
    EXPECT_LT(error_from("16"), 0.8 * error_from("1"));
}

}  // namespace
}  // namespace unshimmer
