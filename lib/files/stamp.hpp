#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace unshimmer::files {

/// What the system says of a file. Writing to it, or putting another in its place, changes its stamp.
struct Stamp {
    std::uint64_t device = 0, inode = 0;
    std::int64_t size = 0, modified_ns = 0;
    std::int64_t changed_ns = 0;  ///< which, unlike `modified_ns`, no program can set back

    bool operator==(const Stamp&) const = default;
};

/// Of the file that a path leads to, if there is one.
std::optional<Stamp> stamp_of(const std::filesystem::path& path);

}  // namespace unshimmer::files
