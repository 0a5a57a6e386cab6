#pragma once

#include <sys/types.h>

#include <filesystem>

namespace unshimmer::files {

/// Gives an open file the owner, group, mode and access list of the file at `model`, if there is one, and the bits of
/// `more_mode` too. What this user may not give away is left as it is, and nobody else gains access by that.
void copy_permissions(const std::filesystem::path& model, int descriptor, mode_t more_mode = 0);

}  // namespace unshimmer::files
