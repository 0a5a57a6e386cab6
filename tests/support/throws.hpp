#pragma once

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

}  // namespace unshimmer::test
