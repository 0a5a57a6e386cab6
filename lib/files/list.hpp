#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace unshimmer::files {

/// One row of a CSV list of `path,subject`.
struct ListedPath {
    int line = 0;
    std::filesystem::path path;  ///< it need not exist
    std::string subject;         ///< as `normal_name` spells it; empty if the row names nobody
};

/// Whether an input is a list, which its extension says.
bool is_list(const std::filesystem::path& path);

/// A list's rows. A header may name the columns, in any order and among others; without one they are `path,subject`.
/// Throws, with the line and the cause, wherever it would have to guess what a row means, and if there is no row.
std::vector<ListedPath> read_list(const std::filesystem::path& list);

}  // namespace unshimmer::files
