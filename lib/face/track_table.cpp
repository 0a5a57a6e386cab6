#include "lib/face/track_table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>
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

/// A row, read by the names in its header.
class Cells {
public:
    Cells(const std::filesystem::path& path, const files::CsvRow& header, const files::CsvRow& row)
        : path_(path), header_(header), row_(row) {}

    bool has(std::string_view column) const { return !text(column).empty(); }

    double number(std::string_view column, double least, double most) const {
        const std::optional<double> value = number_in(text(column));
        if (value && *value >= least && *value <= most) return *value;
        refuse(fmt::format("`{}` must be a number from {:g} to {:g}, and is `{}`", column, least, most, text(column)));
    }

    std::int64_t whole_number(std::string_view column, double most) const {
        const double value = number(column, 0, most);
        if (value != std::floor(value)) refuse(fmt::format("`{}` must be a whole number, and is {}", column, value));
        return std::int64_t(value);
    }

    [[noreturn]] void refuse(std::string_view cause) const {
        throw std::runtime_error(fmt::format("{}, line {}: {}", path_.string(), row_.line, cause));
    }

private:
    std::string_view text(std::string_view column) const {
        const std::size_t place = std::ranges::find(header_.fields, column) - header_.fields.begin();
        return place < std::min(header_.fields.size(), row_.fields.size()) ? row_.fields[place] : std::string_view();
    }

    const std::filesystem::path& path_;
    const files::CsvRow& header_;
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
    const std::vector<files::CsvRow> rows = files::read_csv(path);
    for (const char* needed : {"frame", "track", "x", "y", "width", "height"}) {
        if (!rows.empty() && std::ranges::count(rows[0].fields, needed) == 1) continue;
        throw std::runtime_error(
            fmt::format("{}: its first row must name the column `{}` once, as in frame,track,x,y,width,height",
                        path.string(), needed));
    }
    std::map<int, TrackRows> tracks;
    for (const files::CsvRow& row : std::span(rows).subspan(1)) {
        const Cells cells(path, rows[0], row);
        const auto track = int(cells.whole_number("track", most_tracks));
        const std::int64_t frame = cells.whole_number("frame", most_frames);
        if (!tracks[track].emplace(frame, row_in(cells)).second) {
            cells.refuse(fmt::format("track {} is in frame {} twice", track, frame));
        }
    }
    return tracks;
}

}  // namespace unshimmer::face
