#include <gtest/gtest.h>

#include <unshimmer/opencv.hpp>

#include "plugins/harness.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/support/files.hpp"

namespace unshimmer::test {
namespace {

plugins::Harness elastic(std::uint64_t seed, const char* preset = "lttgan") {
    return {plugin_file("degrade"), "elastic-degrade", {{"preset", preset}}, seed};
}

/// The portrait twice, as one clip.
std::vector<Frame> degraded_by(plugins::Harness& node) {
    const Value tick = Value::record({{"frame", Value::record({{"image", portrait()}})}});
    const std::vector<Value> outputs = node.run_clip({tick, tick});
    return {outputs[0]["frame"], outputs[1]["frame"]};
}

TEST(ElasticNode, PicturesFollowTheSeedAndTheFrame) {
    auto first = elastic(1), again = elastic(1), other = elastic(2);
    const std::vector<Frame> frames = degraded_by(first);
    EXPECT_GT(rms(frames[0].image(), portrait()), 10);
    EXPECT_GT(rms(frames[0].image(), frames[1].image()), 1);
    EXPECT_EQ(rms(frames[1].image(), degraded_by(again)[1].image()), 0);
    EXPECT_GT(rms(frames[1].image(), degraded_by(other)[1].image()), 1);
}

TEST(ElasticNode, ReportsThePresetsStrengthsWhichHoldForAClip) {
    auto blind = elastic(1, "blind");
    const std::vector<Frame> frames = degraded_by(blind);
    const Value drawn = blind.note("elastic");
    EXPECT_EQ(drawn.get<double>("warp_alpha"), 0);
    EXPECT_GE(drawn.get<int>("jpeg_quality"), 60);
    EXPECT_EQ(frames[1]["elastic"].get<double>("shrink"), drawn.get<double>("shrink"));
}

}  // namespace
}  // namespace unshimmer::test
