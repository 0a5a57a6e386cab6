#pragma once

#include <algorithm>
#include <cstring>
#include <filesystem>

namespace unshimmer::files {

/// The order in which a folder's files are listed: by name at each level, with numbers in order of size.
inline bool listed_before(const std::filesystem::path& a, const std::filesystem::path& b) {
    return std::ranges::lexicographical_compare(
        a, b, [](const auto& x, const auto& y) { return strverscmp(x.c_str(), y.c_str()) < 0; });
}

}  // namespace unshimmer::files
