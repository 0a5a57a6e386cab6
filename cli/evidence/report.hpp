#pragma once

#include "graph/json.hpp"

namespace unshimmer::cli {

/// A report file's text, for a list of what `record_run` gave.
std::string report_text(const graph::Json& runs);

/// The runs of a report. Throws, with the file's name, if it is not one that this release can read.
graph::Json read_report(const std::filesystem::path& path);

/// The text of one report that has the runs of all of these.
std::string merge_reports(const std::vector<std::filesystem::path>& paths);

}  // namespace unshimmer::cli
