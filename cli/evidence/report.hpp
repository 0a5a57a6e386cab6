#pragma once

#include "graph/json.hpp"
#include "lib/files/file.hpp"

/// An hour's track has 90,000 notes of its face. So a run's record holds each of its clips' notes packed, as a binary
/// value in CBOR, which takes a fifth of the memory of its tree. In the file they are plain JSON.
namespace unshimmer::cli {

graph::Json packed(const graph::Json& note);
graph::Json unpacked(const graph::Json& packed_note);

/// `runs` is a list of what `Recorder::record` gave.
void write_report(const std::filesystem::path& path, graph::Json runs, files::Existing existing);

/// The runs of a report. Throws, with the file's name, if it is not one that this release can read.
graph::Json read_report(const std::filesystem::path& path);

/// The runs of all of these reports. Throws if one is given twice.
graph::Json merge_reports(const std::vector<std::filesystem::path>& paths);

}  // namespace unshimmer::cli
