#include "lib/train/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "lib/files/csv.hpp"

namespace unshimmer::train {

History::History(const std::filesystem::path& csv, std::int64_t last_step) {
    if (!exists(csv)) return;
    const std::vector<files::CsvRow> rows = files::read_csv(csv);
    if (rows.empty()) return;
    columns_.assign(rows[0].fields.begin() + 1, rows[0].fields.end());
    for (const files::CsvRow& row : std::span(rows).subspan(1)) {
        const std::int64_t step = std::strtoll(row.fields[0].c_str(), nullptr, 10);
        if (step < 1 || step > last_step) continue;
        for (std::size_t i = 1; i < row.fields.size() && i <= columns_.size(); ++i) {
            rows_[step][columns_[i - 1]] = row.fields[i];
        }
    }
}

void History::add(std::int64_t step, const Figures& figures) {
    for (const auto& [name, value] : figures) {
        if (std::ranges::find(columns_, name) == columns_.end()) columns_.push_back(name);
        rows_[step][name] = fmt::format("{:.6g}", value);
    }
}

std::string History::csv() const {
    std::vector<std::string> fields{"step"};
    fields.insert(fields.end(), columns_.begin(), columns_.end());
    std::string text = files::csv_row(fields);
    for (const auto& [step, row] : rows_) {
        fields = {std::to_string(step)};
        for (const std::string& column : columns_) fields.push_back(row.contains(column) ? row.at(column) : "");
        text += files::csv_row(fields);
    }
    return text;
}

}  // namespace unshimmer::train
