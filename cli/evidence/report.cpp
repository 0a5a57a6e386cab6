#include "cli/evidence/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace unshimmer::cli {
namespace {

using graph::Json;

constexpr auto format_name = "unshimmer-report";
constexpr int format_version = 1;
constexpr std::size_t limit_bytes = std::size_t{2} << 30U;

}  // namespace

std::string report_text(const Json& runs) {
    return graph::json_text({{"format", format_name}, {"version", format_version}, {"runs", runs}}, 1) + "\n";
}

Json read_report(const std::filesystem::path& path) {
    Json report = graph::read_json(path, limit_bytes);
    const auto require = [&](bool holds, const char* fault) {
        if (!holds) throw std::runtime_error(fmt::format("{}: {}", path.string(), fault));
    };
    require(report.is_object() && report["format"] == format_name,
            "this is not a report; --report FILE.json makes one");
    require(report["version"] == format_version, "this report is of a version that needs a later release of unshimmer");
    Json& runs = report["runs"];
    require(runs.is_array() && !runs.empty() && std::ranges::all_of(runs, &Json::is_object),
            "this report has lost its runs");
    return std::move(runs);
}

std::string merge_reports(const std::vector<std::filesystem::path>& paths) {
    Json runs = Json::array();
    for (const std::filesystem::path& path : paths) {
        for (Json& run : read_report(path)) {
            if (std::ranges::count(runs, run) > 0)
                throw std::runtime_error(path.string() + ": this run is given twice");
            runs.push_back(std::move(run));
        }
    }
    return report_text(runs);
}

}  // namespace unshimmer::cli
