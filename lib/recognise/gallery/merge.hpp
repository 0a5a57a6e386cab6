#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lib/recognise/gallery/gallery.hpp"

/// Joins what the shards of a folder made into what one run would have made. Their order does not matter.
namespace unshimmer::recognise {

/// Throws if two galleries have different recognisers, or hold the same file.
Gallery merge_galleries(const std::vector<std::filesystem::path>& parts);

/// The bytes of a file called `output`, from CSV files whose first column names an input. For a name that ends in .npy
/// they must come from a search of a gallery. Throws if their columns differ, or two of them hold the same input.
std::string merge_scores(const std::vector<std::filesystem::path>& parts, const std::filesystem::path& output);

}  // namespace unshimmer::recognise
