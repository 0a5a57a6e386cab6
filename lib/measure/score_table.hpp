#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace unshimmer::measure {

struct ScoreRow {
    std::string file;
    std::int64_t frame = 0;
    std::map<std::string, double> scores;
};

struct Average {
    double sum = 0;
    std::size_t count = 0;  ///< of the rows that have this score

    double mean() const { return sum / static_cast<double>(count); }
};

/// For each score that any row has.
std::map<std::string, Average> averages_of(const std::vector<ScoreRow>& rows);

/// A header, then `file`, `frame` and the scores in the order of their names. One that a row lacks is an empty field.
std::string to_csv(const std::vector<ScoreRow>& rows);

/// The same scores as a .npy matrix, with NaN for those that are lacking.
std::string to_npy(const std::vector<ScoreRow>& rows);

}  // namespace unshimmer::measure
