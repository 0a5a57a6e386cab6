#pragma once

#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace unshimmer::test {

inline std::ostream& operator<<(std::ostream& out, const Outcome& outcome) {
    return out << "status " << outcome.status << "\nstandard output: " << outcome.out
               << "\nstandard error: " << outcome.err;
}

/// Matches a run that ended with this status, and said each of `parts` on standard error.
auto exits_with(int status, const auto&... parts) {
    return testing::AllOf(testing::Field("status", &Outcome::status, status),
                          testing::Field("err", &Outcome::err, testing::HasSubstr(parts))...);
}

}  // namespace unshimmer::test
