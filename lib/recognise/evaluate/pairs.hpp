#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/recognise/evaluate/rates.hpp"
#include "lib/recognise/gallery/gallery.hpp"

namespace unshimmer::recognise {

/// Two files, each by its stem, such as "Ada_Lovelace_0002".
struct Pair {
    std::string first;
    std::string second;
    bool same_person = false;
    int line = 0;
    std::optional<float> score;  ///< nothing if either file has no usable face

    bool operator==(const Pair&) const = default;
};

/// Reads LFW's format: `NAME 1 2` for two pictures of one person, `NAME 1 OTHER 2` for two people, and perhaps a first
/// line of counts. A byte-order mark, line endings, blank lines and `#` comments change nothing.
std::vector<Pair> read_pairs(const std::filesystem::path& path);

/// What a pair calls a file.
inline std::string stem_of(const std::filesystem::path& file) { return file.stem(); }

/// The pairs, with a score for each whose two files are among the gallery's entries.
std::vector<Pair> scored(std::vector<Pair> pairs, const Gallery& gallery, Faces faces);

struct PairAccuracy {
    Rate accuracy;
    float threshold = 0;
};

/// The share of pairs decided rightly at the best threshold. A pair with no score is always wrong.
PairAccuracy best_accuracy(std::span<const Pair> pairs);

/// The share of one person's pairs that pass the threshold which `false_accept_rate` of the others pass.
Rate true_accept_rate(std::span<const Pair> pairs, double false_accept_rate);

}  // namespace unshimmer::recognise
