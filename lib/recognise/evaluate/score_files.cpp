#include "lib/recognise/evaluate/score_files.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "lib/files/csv.hpp"
#include "lib/files/npy.hpp"

namespace unshimmer::recognise {

namespace {

constexpr float missing = std::numeric_limits<float>::quiet_NaN();

float score_at(const std::vector<Comparison>& row, std::size_t person) {
    return row.empty() ? missing : row[person].score;
}

std::string field(float score) { return std::isnan(score) ? "" : fmt::format("{}", score); }

std::string array_of(const ScoreTable& table) {
    std::vector<float> array;
    for (const ScoreTable::Row& row : table.rows) {
        const std::vector<Comparison> scores = row.compare();
        for (std::size_t person = 0; person < table.people.size(); ++person) array.push_back(score_at(scores, person));
    }
    return files::to_npy(array, {table.rows.size(), table.people.size()});
}

std::string csv_of(const ScoreTable& restored, const ScoreTable& raw) {
    std::string csv = files::csv_row(search_columns());
    for (std::size_t probe = 0; probe < restored.rows.size(); ++probe) {
        const ScoreTable::Row& row = restored.rows[probe];
        const std::vector<Comparison> scores = row.compare(), raw_scores = raw.rows[probe].compare();
        for (std::size_t person = 0; person < restored.people.size(); ++person) {
            const std::string& name = restored.people[person];
            csv += files::csv_row({row.file, row.name, name, name == row.name ? "1" : "0",
                                   field(score_at(scores, person)), field(score_at(raw_scores, person))});
        }
    }
    return csv;
}

}  // namespace

std::string score_file(const std::filesystem::path& path, const ScoreTable& restored, const ScoreTable& raw) {
    return path.extension() == ".npy" ? array_of(restored) : csv_of(restored, raw);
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
