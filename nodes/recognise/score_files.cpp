#include "nodes/recognise/score_files.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "nodes/files/csv.hpp"
#include "nodes/files/npy.hpp"

namespace unshimmer::recognise {

namespace {

constexpr float missing = std::numeric_limits<float>::quiet_NaN();

float score_at(const std::vector<Comparison>& row, std::size_t person) {
    return row.empty() ? missing : row[person].score;
}

std::string field(float score) { return std::isnan(score) ? "" : fmt::format("{}", score); }

}  // namespace

std::string score_file(const std::filesystem::path& path, const ScoreTable& restored, const ScoreTable& raw) {
    const bool as_array = path.extension() == ".npy";
    std::vector<float> array;
    std::string csv = files::csv_row(search_columns());
    for (std::size_t probe = 0; probe < restored.rows.size(); ++probe) {
        const ScoreTable::Row& row = restored.rows[probe];
        const std::vector<Comparison> scores = row.compare(), raw_scores = raw.rows[probe].compare();
        for (std::size_t person = 0; person < restored.people.size(); ++person) {
            const std::string& name = restored.people[person];
            if (as_array) {
                array.push_back(score_at(scores, person));
            } else {
                csv += files::csv_row({row.file, row.name, name, name == row.name ? "1" : "0",
                                       field(score_at(scores, person)), field(score_at(raw_scores, person))});
            }
        }
    }
    return as_array ? files::to_npy(array, {restored.rows.size(), restored.people.size()}) : csv;
}

std::string score_file(const std::filesystem::path& path, std::span<const Pair> restored, std::span<const Pair> raw) {
    std::vector<float> array;
    std::string csv = files::csv_row({"first", "second", "genuine", "score", "raw_score"});
    for (std::size_t i = 0; i < restored.size(); ++i) {
        const Pair& pair = restored[i];
        array.push_back(pair.score.value_or(missing));
        csv += files::csv_row({pair.first, pair.second, pair.same_person ? "1" : "0", field(array.back()),
                               field(raw[i].score.value_or(missing))});
    }
    return path.extension() == ".npy" ? files::to_npy(array, {array.size()}) : csv;
}

}  // namespace unshimmer::recognise
