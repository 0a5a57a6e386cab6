#pragma once

#include <stdexcept>

namespace unshimmer::commands {

/// Options that make no sense as they are given.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace unshimmer::commands
