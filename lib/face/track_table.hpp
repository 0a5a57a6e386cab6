#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "lib/face/detection.hpp"

/// Tracks as CSV, with a row for each face in each frame.
namespace unshimmer::face {

/// What follows a clip's name in the name of its table.
inline constexpr auto table_suffix = "-tracks.csv";

struct TrackRow {
    Detection face;
    std::optional<float> opacity;
};

/// One track's rows, by frame.
using TrackRows = std::map<std::int64_t, TrackRow>;

std::string table_header();

/// Numbers are written in full, so that they are read back exactly.
std::string table_row(std::int64_t frame, double time_s, int track, const std::string& status, const TrackRow& row);

/// A table's tracks, by number. Columns are known by name, and only `frame`, `track` and the box are needed. Throws,
/// with the file and the line, at the first fault.
std::map<int, TrackRows> read_table(const std::filesystem::path& path);

}  // namespace unshimmer::face
