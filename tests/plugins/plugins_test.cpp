#include <gmock/gmock.h>

#include "plugins/harness.hpp"
#include "plugins/registry.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::plugins {
namespace {

using test::error_of;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::filesystem::path plugin(const std::string& name) { return test::built_file("test-plugins/" + name + ".so"); }

std::vector<Value> ticks(std::initializer_list<int> numbers) {
    std::vector<Value> records;
    for (const int number : numbers) records.push_back(Value::record({{"in", number}}));
    return records;
}

TEST(Plugin, WrittenInPlainCLoadsAndRuns) {
    EXPECT_EQ(Harness(plugin("plain_c"), "negate").process({{"number", 4}}).get<int>("number"), -4);
}

TEST(Plugin, AFaceThatFailsIsMarkedAndTheOthersGoOn) {
    Harness weigh(plugin("example"), "weigh", {{"amount", 2}});
    const Value good = Value::record({{"score", 1.5}});
    const Value faces =
        weigh.process({{"faces", Value::list({good, Value::record(), good.with("status", "small")})}})["faces"];
    EXPECT_EQ(faces.at(0).get<double>("score"), 3);
    EXPECT_EQ(faces.at(1).get<std::string>("status"), "failed");
    EXPECT_EQ(faces.at(2).get<double>("score"), 1.5);
    EXPECT_THAT(weigh.warnings(), ElementsAre(HasSubstr("`score`")));
}

TEST(Plugin, SeesItsWindowAndKeepsStateForAClip) {
    Harness sum(plugin("example"), "sum", {{"reach", 1}});
    std::vector<int> sums;
    for (const Value& tick : sum.run_clip(ticks({1, 2, 4}))) sums.push_back(tick.get<int>("out"));
    EXPECT_THAT(sums, ElementsAre(3, 7, 6));
    EXPECT_EQ(sum.note("total").as<int>(), 16);
    EXPECT_EQ(sum.count("sums"), 3);
}

TEST(Plugin, WhateverItThrowsBecomesAnErrorAndItsClipIsClosed) {
    Harness sum(plugin("example"), "sum", {{"reach", 0}, {"limit", 3}});
    EXPECT_EQ(error_of([&] { sum.run_clip(ticks({2, 9})); }), "too much");
    EXPECT_EQ(sum.note("total so far").as<int>(), 2);

    Harness odd(plugin("example"), "sum", {{"reach", 0}, {"limit", 3}, {"fault", "integer"}});
    EXPECT_THAT(error_of([&] { odd.run_clip(ticks({9})); }), HasSubstr("no std::exception"));
}

TEST(Plugin, ParametersAreCheckedAgainstTheirDeclaration) {
    const auto error = [](std::initializer_list<Field> params) {
        return error_of([&] { const Harness sum(plugin("example"), "sum", params); });
    };
    EXPECT_EQ(error({}), "needs a value (how far to look each way)");
    EXPECT_EQ(error({{"reach", 10}}), "10 is outside 0 to 9");
    EXPECT_EQ(error({{"reach", 1.5}}), "expected a whole number from 0 to 9 ticks, got 1.5");
    EXPECT_EQ(error({{"reach", 1}, {"fault", "x"}}), "expected one of exception, integer, got \"x\"");
}

TEST(Registry, NamesEachBrokenPluginAndItsCauseAndLoadsTheRest) {
    Registry registry;
    registry.load_folder(test::built_file("test-plugins"));
    EXPECT_NE(registry.find("negate"), nullptr);
    EXPECT_THAT(registry.faults(), ElementsAre(AllOf(HasSubstr("lost_library.so"), HasSubstr("liblost.so")),
                                               AllOf(HasSubstr("no_process.so"), HasSubstr("no `process`")),
                                               AllOf(HasSubstr("other_version.so"), HasSubstr("version 99")),
                                               AllOf(HasSubstr("unresolved.so"), HasSubstr("missing_function"))));
}

TEST(Registry, NamesAFileThatIsNoLibrary) {
    const test::TemporaryFolder folder;
    const auto file = folder.write("notes.so", "not a library");
    EXPECT_THAT(error_of([&] { Registry().load(file); }), AllOf(HasSubstr("notes.so"), HasSubstr("too short")));
}

TEST(Registry, NamesALibraryThatWasCopiedInPart) {
    const test::TemporaryFolder folder;
    const auto file = folder.write("half.so", test::read_file(plugin("example")).substr(0, 5000));
    EXPECT_THAT(error_of([&] { Registry().load(file); }), AllOf(HasSubstr("half.so"), HasSubstr("cut short")));
}

TEST(Registry, KeepsTheFirstOfTwoNodesWithOneNameAndSaysSo) {
    const test::TemporaryFolder folder;
    std::filesystem::copy_file(plugin("plain_c"), folder / "copy.so");
    Registry registry;
    registry.load(plugin("plain_c"));
    registry.load(plugin("plain_c"));
    registry.load(folder / "copy.so");
    EXPECT_THAT(registry.faults(),
                ElementsAre(AllOf(HasSubstr("copy.so: its node `negate`"), HasSubstr("plain_c.so"))));
}

}  // namespace
}  // namespace unshimmer::plugins
