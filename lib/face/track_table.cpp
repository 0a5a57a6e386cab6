#include "lib/face/track_table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "lib/face/crop.hpp"
#include "lib/face/selection.hpp"
#include "lib/files/csv.hpp"

namespace unshimmer::face {

namespace {

/// In the order of `Coordinates`. Left and right are the picture's.
constexpr std::array<std::string_view, Coordinates::channels> coordinate_names{
    "score",       "x",      "y",      "width",        "height",       "left_eye_x",    "left_eye_y",   "right_eye_x",
    "right_eye_y", "nose_x", "nose_y", "left_mouth_x", "left_mouth_y", "right_mouth_x", "right_mouth_y"};
constexpr int first_landmark = 5;

constexpr double farthest_px = 1e5, most_tracks = 1e9, most_frames = 1e15;

constexpr std::array<std::string_view, 6> needed_names{"frame", "track", "x", "y", "width", "height"};

/// Where each column that is read stands, if the table has it.
using Columns = std::map<std::string_view, std::optional<std::size_t>>;

Columns columns_of(const files::CsvTable& table) {
    Columns columns;
    const auto find = [&](std::string_view name) {
        return columns[name] = table.header ? table.column({&name, 1}) : std::nullopt;
    };
    for (const std::string_view name : needed_names) {
        if (find(name)) continue;
        throw std::runtime_error(fmt::format("{}: its header must name the column `{}`, as in {}", table.path.string(),
                                             name, fmt::join(needed_names, ",")));
    }
    std::ranges::for_each(coordinate_names, find);
    find("opacity");
    return columns;
}

/// A row, read by the names in its header.
class Cells {
public:
    Cells(const files::CsvTable& table, const Columns& columns, const files::CsvRow& row)
        : table_(table), columns_(columns), row_(row) {}

    bool has(std::string_view column) const { return !text(column).empty(); }
    bool has_number(std::string_view column) const { return number_in(text(column)).has_value(); }

    double number(std::string_view column, double least, double most) const {
        const std::optional<double> value = number_in(text(column));
        if (value && *value >= least && *value <= most) return *value;
        refuse(fmt::format("`{}` must be a number from {:g} to {:g}, and is `{}`{}", column, least, most, text(column),
                           text(column).find(',') == npos ? "" : "; write it with a decimal point and no comma"));
    }

    std::int64_t whole_number(std::string_view column, double most) const {
        const double value = number(column, 0, most);
        const std::string_view typed = text(column);
        const bool may_be_thousands = value > 0 && typed.size() > 4 && typed.rfind('.') == typed.size() - 4;
        if (value != std::floor(value) || may_be_thousands)
            refuse(fmt::format("`{}` must be a whole number, and is {}; write it in digits alone", column, typed));
        return std::int64_t(value);
    }

    [[noreturn]] void refuse(std::string_view cause) const { table_.refuse(row_, cause); }

private:
    static constexpr std::size_t npos = std::string_view::npos;

    std::string_view text(std::string_view column) const { return row_.field(columns_.at(column).value_or(npos)); }

    const files::CsvTable& table_;
    const Columns& columns_;
    const files::CsvRow& row_;
};

TrackRow row_in(const Cells& cells) {
    const auto place = [&](std::string_view column) { return float(cells.number(column, -farthest_px, farthest_px)); };
    const auto length = [&](std::string_view column) { return float(cells.number(column, 1, farthest_px)); };
    Coordinates values = coordinates_of(face_in({place("x"), place("y"), length("width"), length("height")}));
    if (cells.has("score")) values[0] = float(cells.number("score", 0, 1));
    if (std::any_of(&coordinate_names[first_landmark], coordinate_names.end(),
                    [&](auto name) { return cells.has(name); })) {
        for (int i = first_landmark; i < Coordinates::channels; ++i) values[i] = place(coordinate_names.at(i));
    }
    TrackRow row{detection_at(values)};
    if (imaging::eye_distance(row.face.landmarks) == 0) cells.refuse("both eyes are at one place");
    if (cells.has("opacity")) row.opacity = float(cells.number("opacity", 0, 1));
    return row;
}

}  // namespace

std::string table_header() {
    return fmt::format("frame,time,track,status,opacity,{}\n", fmt::join(coordinate_names, ","));
}

std::string table_row(std::int64_t frame, double time_s, int track, const std::string& status, const TrackRow& row) {
    std::vector<std::string> fields{fmt::to_string(frame), fmt::format("{:.6f}", time_s), fmt::to_string(track), status,
                                    row.opacity ? fmt::to_string(*row.opacity) : ""};
    for (const float value : coordinates_of(row.face).val) fields.push_back(fmt::to_string(value));
    return files::csv_row(fields);
}

std::map<int, TrackRows> read_table(const std::filesystem::path& path) {
    const files::CsvTable table = files::read_csv_table(path, [](const files::CsvRow& row) {
        return files::columns_called(row, needed_names).size() >= needed_names.size() / 2;
    });
    const Columns columns = columns_of(table);
    for (const files::CsvRow& title : table.titles) {
        if (const Cells cells(table, columns, title); cells.has_number("frame") && cells.has_number("x"))
            cells.refuse("this row is above the header; move the header to the top");
    }
    std::map<int, TrackRows> tracks;
    for (const files::CsvRow& row : table.rows) {
        table.check_width(row);
        const Cells cells(table, columns, row);
        const auto track = int(cells.whole_number("track", most_tracks));
        const std::int64_t frame = cells.whole_number("frame", most_frames);
        if (!tracks[track].emplace(frame, row_in(cells)).second) {
            cells.refuse(fmt::format("track {} is in frame {} twice", track, frame));
        }
    }
    return tracks;
}

}  // namespace unshimmer::face
