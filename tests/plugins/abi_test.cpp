// The ABI only grows: today's header must hold all of the first one, in the same places.

#include <gmock/gmock.h>

#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>

#include "plugins/harness.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

#undef UNSHIMMER_ABI_H
#define unshimmer_plugin first_unshimmer_plugin
namespace first {
struct us_value;  // so that the header's own typedefs name these, and not today's
struct us_call;
#include "tests/plugins/abi_1/abi.h"
}  // namespace first

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-sizeof-expression)
#define MEMBER_STAYS(repetition, type, member)                          \
    EXPECT_EQ(offsetof(first::type, member), offsetof(::type, member)); \
    EXPECT_EQ(sizeof first::type::member, sizeof ::type::member);
#define CONSTANT_STAYS(repetition, unused, name) EXPECT_EQ(int{first::name}, int{::name});
#define FOR_EACH(check, type, ...) BOOST_PP_SEQ_FOR_EACH(check, type, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__)) void()

namespace unshimmer::plugins {
namespace {

TEST(Abi, EveryMemberOfTheFirstReleaseStaysWhereItWas) {
    FOR_EACH(MEMBER_STAYS, us_tensor, size, element, device, rank, shape, data);
    FOR_EACH(MEMBER_STAYS, us_call_info, size, ending, clip, tick, item, past, future, seed);
    FOR_EACH(MEMBER_STAYS, us_host, size, version, retain, release, make_boolean, make_number, make_text, make_tensor,
             make_list, make_record, make_opaque, kind, number, text, length, item, key, field, opaque, map, info,
             param, input, set_output, set_result, set_window, report, count, note, expect, cancelled);
    FOR_EACH(MEMBER_STAYS, us_param, size, type, name, help, unit, choices, fallback, required, bounded, min, max,
             file_use);
    FOR_EACH(MEMBER_STAYS, us_port, size, optional, name, type, fields, mapped);
    FOR_EACH(MEMBER_STAYS, us_node, size, concurrency, name, help, params, inputs, outputs, blocking, create, destroy,
             clips, plan, open, process, close, finish);
    FOR_EACH(MEMBER_STAYS, us_plugin, size, version, name, nodes);
}
// NOLINTEND(bugprone-macro-parentheses, bugprone-sizeof-expression)

TEST(Abi, EveryConstantOfTheFirstReleaseKeepsItsValue) {
    FOR_EACH(CONSTANT_STAYS, _, US_NOTHING, US_BOOLEAN, US_NUMBER, US_TEXT, US_TENSOR, US_LIST, US_RECORD, US_OPAQUE,
             US_U8, US_I8, US_U16, US_I16, US_I32, US_F32, US_F64, US_F16, US_HOST, US_OK, US_END, US_FAILED,
             US_WARNING, US_DAMAGE, US_ERROR, US_COMPLETE, US_CLIP_FAILED, US_STOPPED, US_PARALLEL, US_REPLICATED,
             US_PER_CLIP, US_SERIAL, US_PARAM_BOOLEAN, US_PARAM_INTEGER, US_PARAM_NUMBER, US_PARAM_TEXT, US_PARAM_ANY,
             US_NO_FILE, US_READS, US_WRITES);
}

Value tick_of(const std::uint8_t& byte) {
    const us_tensor tensor{sizeof tensor, US_U8, US_HOST, 3, {1, 1, 1}, &byte};
    const Value image = Value::adopt(host().make_tensor(&tensor, nullptr, [](void*) {}));
    return Value::record({{"frame", Value::record({{"image", image}})}});
}

TEST(Abi, APluginOfTheFirstReleaseLoadsAndRuns) {
    static constexpr std::array<std::uint8_t, 3> bytes{3, 5, 7};
    Harness node(test::built_file("test-plugins/abi_1.so"), "previous-byte", {{"gain", 2}});
    std::vector<int> numbers;
    for (const Value& tick : node.run_clip({tick_of(bytes[0]), tick_of(bytes[1]), tick_of(bytes[2])})) {
        numbers.push_back(tick.get<int>("number"));
    }
    EXPECT_THAT(numbers, testing::ElementsAre(6, 6, 10));
    EXPECT_EQ(node.count("calls"), 3);
    EXPECT_EQ(node.finish().get<std::string>("release"), "first");
    EXPECT_EQ(test::error_of([&] { node.process({{"frame", Value::record()}}); }), "no image");
}

}  // namespace
}  // namespace unshimmer::plugins
