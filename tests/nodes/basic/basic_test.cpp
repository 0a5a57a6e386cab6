#include <gtest/gtest.h>

#include "plugins/harness.hpp"
#include "tests/support/files.hpp"

namespace unshimmer {
namespace {

using plugins::Harness;

TEST(Pattern, GivesTheFramesAskedForAtTheirTimes) {
    Harness pattern(test::plugin_file("basic"), "pattern", {{"frames", 3}});
    const auto ticks = pattern.read_clip(pattern.clips().at(0));
    ASSERT_EQ(ticks.size(), 3U);
    EXPECT_EQ(ticks[2]["frame"].get<double>("time"), 0.08);
    EXPECT_EQ(ticks[2]["frame"]["image"].kind(), Kind::tensor);
}

TEST(Pass, GivesTheVeryValueThatItGot) {
    const Value text = "hello";
    Harness pass(test::plugin_file("basic"), "pass");
    EXPECT_EQ(pass.process({{"in", text}})["out"].handle(), text.handle());
}

}  // namespace
}  // namespace unshimmer
