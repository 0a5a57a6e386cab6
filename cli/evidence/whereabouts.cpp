#include "cli/evidence/whereabouts.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/evidence/record.hpp"

namespace unshimmer::cli {
namespace {

namespace fs = std::filesystem;
using graph::Json;

fs::path folder_of(const Json& run) { return full_path(run.at("folder").get<std::string>()); }

bool is_there(const fs::path& path) {
    std::error_code unreachable;
    return fs::exists(path, unreachable);
}

bool are_one_file(const fs::path& a, const fs::path& b) {
    std::error_code unreachable;
    return fs::equivalent(a, b, unreachable);
}

/// The folder that a run wrote its report in.
fs::path first_home_of_report(const Json& run) {
    const std::vector<std::string> words = run.at("command");
    const std::string option = "--report";
    std::string typed = "report.json";
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (words[i].starts_with(option + '=')) typed = words[i].substr(option.size() + 1);
        if (words[i] == option && i + 1 < words.size()) typed = words[i + 1];
    }
    return full_path(folder_of(run) / typed).parent_path();
}

std::vector<fs::path> files_of(const Json& runs) {
    std::vector<fs::path> paths;
    for (const Json& run : runs) {
        for (const std::vector<Json>& files : {users_files_in(run), outputs_in(run)}) {
            for (const Json& file : files)
                paths.push_back(full_path(folder_of(run) / file.at("path").get<std::string>()));
        }
    }
    return paths;
}

}  // namespace

fs::path full_path(const fs::path& path) { return (fs::absolute(path / ".") / "").lexically_normal().parent_path(); }

bool is_within(const fs::path& path, const fs::path& folder) {
    return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

fs::path Move::of(const fs::path& path) const {
    return is_within(path, from) ? full_path(to / path.lexically_relative(from)) : path;
}

Whereabouts::Whereabouts(const Json& run, Move inputs, Move outputs)
    : folder_(folder_of(run)), inputs_(std::move(inputs)), outputs_(std::move(outputs)) {}

Whereabouts Whereabouts::in_folder(const Json& run, const fs::path& folder) {
    const Move move{folder_of(run), full_path(folder)};
    return {run, move, move};
}

// What moved may be the report's folder, or any above it as far as their names agree. The highest is taken that brought
// more of the run's files along. A report that moved with any of them also takes the run's own folder, so that an input
// which is deleted from a copy is missed.
Whereabouts Whereabouts::around_report(const Json& run, const Json& runs, const fs::path& report) {
    Move level{first_home_of_report(run), full_path(report).parent_path()}, found;
    if (are_one_file(level.from, level.to)) return {run, {}, {}};

    const std::vector<fs::path> files = files_of(runs);
    const auto came_along = [&](const fs::path& file) {
        return is_within(file, level.from) && !is_within(file, found.from) && is_there(level.of(file));
    };
    for (;; level = {level.from.parent_path(), level.to.parent_path()}) {
        if (std::ranges::any_of(files, came_along) || (!found.from.empty() && level.from == folder_of(run)))
            found = level;
        if (level.from.filename() != level.to.filename() || !level.from.has_filename()) break;
    }
    Whereabouts whereabouts(run, found, found);
    whereabouts.report_has_moved_ = true;
    return whereabouts;
}

std::string Whereabouts::input(const std::string& path) const {
    const fs::path now = inputs_.of(then(path)), as_typed = folder() / path;
    const bool has_moved = is_within(then(path), inputs_.from);
    // One that lies outside the folder that moved may have been put in the same place beside it.
    const bool still_leads_there = has_moved ? full_path(as_typed) == now && is_there(as_typed) == is_there(now)
                                             : is_there(as_typed) || full_path(as_typed) == now;
    return still_leads_there && is_there(folder()) ? path : now.string();
}

bool Whereabouts::is_left_behind(const std::string& path) const {
    return report_has_moved_ && are_one_file(folder() / input(path), then(path));
}

}  // namespace unshimmer::cli
