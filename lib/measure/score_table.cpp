#include "lib/measure/score_table.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ranges>

#include "lib/files/csv.hpp"
#include "lib/files/npy.hpp"

namespace unshimmer::measure {

std::map<std::string, Average> averages_of(const std::vector<ScoreRow>& rows) {
    std::map<std::string, Average> averages;
    for (const ScoreRow& row : rows) {
        for (const auto& [name, score] : row.scores) {
            averages[name].sum += score;
            ++averages[name].count;
        }
    }
    return averages;
}

std::string to_csv(const std::vector<ScoreRow>& rows) {
    const auto columns = averages_of(rows);
    std::vector<std::string> fields{"file", "frame"};
    for (const std::string& name : std::views::keys(columns)) fields.push_back(name);
    std::string text = files::csv_row(fields);
    for (const auto& [file, frame, scores] : rows) {
        fields = {file, std::to_string(frame)};
        for (const std::string& name : std::views::keys(columns)) {
            fields.push_back(scores.contains(name) ? fmt::format("{:.6f}", scores.at(name)) : "");
        }
        text += files::csv_row(fields);
    }
    return text;
}

std::string to_npy(const std::vector<ScoreRow>& rows) {
    const auto columns = averages_of(rows);
    std::vector<float> values;
    for (const ScoreRow& row : rows) {
        for (const std::string& name : std::views::keys(columns)) {
            values.push_back(row.scores.contains(name) ? static_cast<float>(row.scores.at(name)) : NAN);
        }
    }
    return files::to_npy(values, {rows.size(), columns.size()});
}

}  // namespace unshimmer::measure
