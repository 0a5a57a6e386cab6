#pragma once

#include "cli/command.hpp"

namespace unshimmer::cli {

/// The part of `evaluate` that measures picture quality, with or without --reference. Returns the exit status.
int evaluate_pictures(const Arguments& arguments);

}  // namespace unshimmer::cli
