#pragma once

#include <filesystem>
#include <vector>

namespace unshimmer::files {

/// Whether a name in a folder is hidden, or one that systems add for their thumbnails, snapshots and waste baskets.
bool is_passed_over(const std::filesystem::path& name);

/// The other names in a folder, in the order of `listed_before`. Throws if it cannot be read.
std::vector<std::filesystem::path> names_in(const std::filesystem::path& folder);

}  // namespace unshimmer::files
