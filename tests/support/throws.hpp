#pragma once

#include <gmock/gmock.h>

#include <exception>
#include <string>

namespace unshimmer::test {

/// The message of the exception that `action` throws, for a matcher to look at.
std::string error_of(const auto& action) {
    try {
        action();
    } catch (const std::exception& error) {
        return error.what();
    }
    return "(nothing was thrown)";
}

/// Matches an action that throws a message with all of these in it.
auto fails_with(const auto&... parts) {
    return testing::ThrowsMessage<std::exception>(testing::AllOf(testing::HasSubstr(parts)...));
}

}  // namespace unshimmer::test
