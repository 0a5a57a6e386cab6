#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nodes/recognise/gallery.hpp"

namespace unshimmer::recognise {

/// What was measured on the pairs whose faces have two given grades of blur.
struct Cell {
    std::size_t worse = 0;  ///< the grade of the more blurred face
    std::size_t better = 0;
    std::size_t impostor_pairs = 0;
    std::size_t genuine_pairs = 0;
    double genuine_matched = 0;     ///< the share of genuine pairs that match at a false-accept rate of 1 %
    std::vector<float> thresholds;  ///< for `ladder_rate` 0, 1, 2 and so on, as far as the pairs can show

    /// The threshold for a false-accept rate, or nothing for a rate lower than was measured.
    std::optional<float> threshold(double rate) const;

    bool operator==(const Cell&) const = default;
};

/// The false-accept rates at which thresholds are kept: 1, and then four steps to each tenfold fall.
double ladder_rate(std::size_t step);

/// Thresholds by false-accept rate and by blur, for one recogniser after one restorer.
struct Calibration {
    Recogniser recogniser;
    std::string method;
    std::vector<float> blur_limits;  ///< the most blur in each grade, rising
    std::vector<Cell> cells;

    /// A face's grade, or nothing if it is more blurred than those that were measured.
    std::optional<std::size_t> grade(float blur) const;

    /// The cell for two faces, or null if no such pairs were measured.
    const Cell* cell(float blur, float other_blur) const;
};

/// Measures every pair of `faces`; those of one name are genuine. With several `look_alike_groups` the people are
/// clustered by likeness and impostors are drawn only from a person's own group, so that the thresholds also hold
/// where everybody is of one age, sex or origin. Throws if the faces are too few to measure anything.
Calibration calibrate(std::span<const Entry> faces, int look_alike_groups);

std::string to_json(const Calibration& calibration);

/// Throws, with the cause, unless the file is a sound calibration.
Calibration read_calibration(const std::filesystem::path& path);

/// The one that comes with the program, if any does.
std::optional<Calibration> shipped_calibration(const Recogniser& recogniser, const std::string& method);

}  // namespace unshimmer::recognise
