#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "lib/recognise/evaluate/evaluation.hpp"
#include "lib/recognise/evaluate/pairs.hpp"

/// The bytes of the files that `--scores` writes: NumPy's format if the name ends in .npy, and otherwise CSV.
/// A missing score is NaN in the one and an empty field in the other.
namespace unshimmer::recognise {

inline std::vector<std::string> search_columns() {
    return {"probe", "subject", "person", "genuine", "score", "raw_score"};
}

/// As an array, a row for each probe and a column for each person. As CSV, a line for each of those pairs.
std::string score_file(const std::filesystem::path& path, const ScoreTable& restored, const ScoreTable& raw);

/// A score for each pair, in their order.
std::string score_file(const std::filesystem::path& path, std::span<const Pair> restored, std::span<const Pair> raw);

}  // namespace unshimmer::recognise
