#include "cli/evidence/replay.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/evidence/case.hpp"
#include "cli/evidence/record.hpp"
#include "cli/evidence/report.hpp"
#include "cli/installation.hpp"
#include "cli/options.hpp"
#include "lib/files/text.hpp"

namespace unshimmer::cli {
namespace {

namespace fs = std::filesystem;
using Degree = Difference::Degree;
using graph::Json;

Whereabouts whereabouts_of(const Json& run, const Json& runs, const fs::path& report,
                           const std::optional<fs::path>& folder) {
    const Whereabouts found =
        folder ? Whereabouts::in_folder(run, *folder) : Whereabouts::around_report(run, runs, report);
    if (!fs::is_directory(found.folder()) && (folder || found.move().from.empty())) {
        throw UsageError(fmt::format("{}: there is no folder {}: say with --folder where the run's files are",
                                     report.string(), found.folder().string()));
    }
    return found;
}

void replay_report(Replay& replay, const fs::path& report, const std::optional<fs::path>& folder) {
    const Json runs = read_report(report);
    if (runs[0].contains("case") && !folder)
        throw UsageError(report.string() + ": is a case's report; replay the case's folder, or give --folder");
    for (const Json& run : runs) replay.run(run, whereabouts_of(run, runs, report, folder));
}

/// Nothing of a case is read, let alone run, unless its hashes hold.
void replay_case(Replay& replay, const fs::path& folder) {
    if (replay.has_found(Case::faults_of(folder))) return;
    const Json runs = read_report(folder / Case::report_name);
    if (replay.has_found(Case::faults_of(folder, runs))) return;
    for (const Json& run : runs) replay.run(run, Case::whereabouts(folder, run));
}

int replay(const Arguments& arguments) {
    const std::string path = *arguments.text("report");
    const std::optional<fs::path> case_folder = Case::named_by(path);
    const auto folder = arguments.text("folder");
    if (case_folder && folder) throw UsageError("a case holds its own files, so it takes no --folder");
    const auto threads = static_cast<int>(arguments.integer("threads", 1, option::max_threads).value_or(0));
    Replay replay(load_plugins(arguments), threads);
    try {
        if (case_folder) {
            replay_case(replay, *case_folder);
        } else {
            replay_report(replay, full_path(path), folder ? std::optional(full_path(*folder)) : std::nullopt);
        }
    } catch (const Json::exception& error) {
        throw std::runtime_error(fmt::format("{}: this report is damaged: {}", path, error.what()));
    } catch (const graph::SetupError& error) {
        throw std::runtime_error(fmt::format("{}: {}", path, error.what()));
    }

    const Difference& difference = replay.conclude();
    const Json seal = case_folder ? Case::seal_of(*case_folder) : Json();
    if (!seal.is_null()) tell(fmt::format("{}: its seal is {}", path, seal.get<std::string>()));
    const std::vector<std::string> changes(replay.changes().begin(), replay.changes().end());
    std::string text = difference.verdict();
    for (const std::string& line : difference.lines()) text += "\n  " + files::printable(line);
    for (const std::string& change : changes) text += "\nnote: " + files::printable(change);
    const Json answer{
        {"verdict", difference.verdict()}, {"differences", difference.lines()}, {"changes", changes}, {"seal", seal}};
    print_result(arguments, graph::to_value(answer), text);
    return difference.degree() == Degree::different ? input_failed : done;
}

}  // namespace

Command replay_command() {
    return {.name = "replay",
            .summary = "Run a report or a case again, and say whether the results are the same.",
            .operands = {{"report", "REPORT", "a file that --report wrote, or a folder that --case wrote", Option::own,
                          true}},
            .options = {{"folder", "DIR",
                         "where the run's relative paths start (default: found from where the report is)", Option::own},
                        option::json,
                        option::threads,
                        option::plugins},
            .examples = {"replay case-17", "replay run.json --folder /mnt/clips --json"},
            .run = replay};
}

}  // namespace unshimmer::cli
