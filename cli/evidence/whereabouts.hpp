#pragma once

#include <filesystem>
#include <optional>

#include "graph/json.hpp"

namespace unshimmer::cli {

/// Absolute, with no dots and no final slash. Links are not followed.
std::filesystem::path full_path(const std::filesystem::path& path);

/// Whether one full path is another, or lies below it.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

/// A folder's move, as two full paths.
struct Move {
    std::filesystem::path from, to;

    /// Where a full path has gone.
    std::filesystem::path of(const std::filesystem::path& path) const;
};

/// Where the files of a recorded run are now.
class Whereabouts {
public:
    Whereabouts(const graph::Json& run, Move inputs, Move outputs);

    /// For a run whose own folder is now `folder`.
    static Whereabouts in_folder(const graph::Json& run, const std::filesystem::path& folder);

    /// For one of the `runs` of a report, whose files are taken to have moved with it if any of them has.
    static Whereabouts around_report(const graph::Json& run, const graph::Json& runs,
                                     const std::filesystem::path& report);

    /// The full path that a recorded one had during the run.
    std::filesystem::path then(const std::string& path) const { return full_path(folder_ / path); }

    /// Where the run's relative paths now start. It may not exist.
    std::filesystem::path folder() const { return inputs_.of(folder_); }

    /// A recorded path for use in that folder: as it was typed, if that still leads to the file.
    std::string input(const std::string& path) const;

    std::filesystem::path output(const std::string& path) const { return outputs_.of(then(path)); }

    const Move& move() const { return inputs_; }

    /// Whether the report has moved, and this input is still read from where the run read it.
    bool is_left_behind(const std::string& path) const;

private:
    std::filesystem::path folder_;
    Move inputs_, outputs_;
    bool report_has_moved_ = false;
};

}  // namespace unshimmer::cli
