#pragma once

#include <unshimmer/abi.h>

namespace unshimmer::plugins {

/// Fills in the part of the host's table that makes and reads values.
void add_value_functions(us_host& table);

}  // namespace unshimmer::plugins
