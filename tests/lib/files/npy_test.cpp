#include "lib/files/npy.hpp"

#include <gmock/gmock.h>

#include "tests/support/throws.hpp"

namespace unshimmer::files {
namespace {

using test::error_of;
using testing::HasSubstr;

TEST(Npy, MatchesNumpysOwnBytes) {
    const std::vector<float> values{1, -2};
    const std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2), }";
    EXPECT_EQ(to_npy(values, {1, 2}), std::string("\x93NUMPY\1\0v\0", 10) + header + std::string(58, ' ') +
                                          std::string("\n\0\0\x80\x3F\0\0\0\xC0", 9));
    EXPECT_THAT(to_npy(values, {2}), HasSubstr("'shape': (2,)"));
    EXPECT_THAT(error_of([&] { to_npy(values, {3}); }), HasSubstr("shape (3,)"));
}

}  // namespace
}  // namespace unshimmer::files
