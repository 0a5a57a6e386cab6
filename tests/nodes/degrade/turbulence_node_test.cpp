#include <gmock/gmock.h>

#include <opencv2/core.hpp>
#include <unshimmer/opencv.hpp>

#include "plugins/harness.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer {
namespace {

using plugins::Harness;

Value tick_of(cv::Size size, int type) {
    cv::Mat image(size, type);
    cv::RNG(1).fill(image, cv::RNG::UNIFORM, 0, 256);
    return Value::record({{"frame", Value::record({{"image", image}, {"time", 0.5}})}});
}

TEST(TurbulenceNode, KeepsEachFramesTypeAndTimeWhileItsSizeChanges) {
    Harness air(test::plugin_file("degrade"), "turbulence", {{"shrink", 2}});
    const auto ticks = air.run_clip({tick_of({64, 48}, CV_8UC3), tick_of({40, 80}, CV_16UC1)});
    EXPECT_EQ(ticks[0]["frame"].image().size(), cv::Size(32, 24));
    EXPECT_EQ(ticks[0]["frame"].image().type(), CV_8UC3);
    EXPECT_EQ(ticks[1]["frame"].image().size(), cv::Size(20, 40));
    EXPECT_EQ(ticks[1]["frame"].image().type(), CV_16UC1);
    EXPECT_EQ(ticks[1]["frame"].get<double>("time"), 0.5);
}

TEST(TurbulenceNode, TheAirMovesFromFrameToFrameAndFollowsTheSeed) {
    const Value tick = tick_of({48, 48}, CV_8UC3);
    const auto frame = [&](std::uint64_t seed, int index) {
        Harness air(test::plugin_file("degrade"), "turbulence", {{"noise", 0}}, seed);
        return air.run_clip({tick, tick})[index]["frame"].image();
    };
    EXPECT_EQ(cv::norm(frame(1, 1), frame(1, 1)), 0);
    EXPECT_GT(cv::norm(frame(1, 1), frame(1, 0)), 0);
    EXPECT_GT(cv::norm(frame(1, 1), frame(2, 1)), 0);
}

TEST(TurbulenceNode, WorksOutTheAirFromAPath) {
    Harness air(test::plugin_file("degrade"), "turbulence",
                {{"cn2", 1e-14}, {"distance", 1000}, {"diameter", 0.1}, {"wavelength", 500}, {"pixel", 2}});
    air.run_clip({tick_of({32, 32}, CV_8UC3)});
    EXPECT_NEAR(air.note("turbulence").get<double>("d_over_r0"), 2.75, 0.01);
    EXPECT_NEAR(air.note("turbulence").get<double>("sampling"), 1.25, 1e-9);
    EXPECT_NEAR(air.note("turbulence").get<double>("aperture_px"), 50, 1e-9);
}

TEST(TurbulenceNode, RefusesAPathThatItCannotSimulate) {
    const auto too_strong = [] { Harness(test::plugin_file("degrade"), "turbulence", {{"cn2", 1e-11}}); };
    EXPECT_THAT(test::error_of(too_strong), testing::HasSubstr("lower `cn2`"));
}

}  // namespace
}  // namespace unshimmer
