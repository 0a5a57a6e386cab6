#include <gtest/gtest.h>

#include <unshimmer/value.hpp>

#include "tests/support/throws.hpp"

namespace unshimmer {
namespace {

TEST(Value, KeepsNumbersTextAndListsAsTheyWereGiven) {
    const std::string with_nul("a\0b", 3);
    EXPECT_EQ(Value(with_nul).as<std::string>(), with_nul);
    EXPECT_EQ(Value(std::int64_t{1} << 52).as<std::int64_t>(), std::int64_t{1} << 52);
    EXPECT_EQ(Value(std::vector{1, 2, 3}).as<std::vector<int>>(), (std::vector{1, 2, 3}));
    EXPECT_EQ(Value(false).kind(), Kind::boolean);
    EXPECT_TRUE(Value(std::optional<int>()).is_nothing());
}

TEST(Value, WithLeavesTheOriginalRecordAlone) {
    const Value before = Value::record({{"a", 1}, {"b", 2}});
    const Value after = before.with({{"a", 3}, {"b", Value()}, {"c", "new"}});
    EXPECT_EQ(before.get<int>("a"), 1);
    EXPECT_EQ(after.get<int>("a"), 3);
    EXPECT_FALSE(after.has("b"));
    EXPECT_EQ(after.fields().back().key, "c");
}

TEST(Value, ARecordTakesAnyNumberOfFieldsAtOnce) {
    std::vector<Field> fields;
    for (int count = 1; count <= 20; ++count) {
        fields.push_back({std::to_string(count), count});
        EXPECT_EQ(Value::record(fields).size(), fields.size());
        EXPECT_EQ(Value::record(fields).get<int>(fields.back().key), count);
    }
}

TEST(Value, NamesTheFieldThatIsMissingOrOfAnotherKind) {
    const Value record = Value::record({{"score", "high"}});
    EXPECT_EQ(test::error_of([&] { record.get<double>("score"); }), "`score`: expected a number, got text");
    EXPECT_EQ(test::error_of([&] { record.get<bool>("last"); }), "`last`: expected true or false, got nothing");
}

TEST(Value, AnOpaqueObjectIsReadOnlyAsItsTypeAndFreedWithItsLastHolder) {
    auto object = std::make_shared<int>(7);
    const std::weak_ptr<int> watched = object;
    Value list = Value::list({Value::opaque("test.int", std::move(object))});
    EXPECT_EQ(*list.at(0).as_opaque<int>("test.int"), 7);
    EXPECT_EQ(list.at(0).as_opaque<int>("other"), nullptr);
    list = {};
    EXPECT_TRUE(watched.expired());
}

}  // namespace
}  // namespace unshimmer
