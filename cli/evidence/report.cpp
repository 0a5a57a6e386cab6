#include "cli/evidence/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

namespace unshimmer::cli {
namespace {

using graph::Json;

constexpr auto format_name = "unshimmer-report";
constexpr int format_version = 1;
constexpr std::size_t limit_bytes = std::size_t{2} << 30U;

/// Writes JSON as `json_text` would with an indent of 1, a piece at a time, and with its notes unpacked.
class Printer {
public:
    explicit Printer(files::OutputFile& file) : file_(file) {}

    void print(const Json& json, std::size_t depth) {
        if (json.is_binary()) return print(unpacked(json), depth);
        if (!json.is_structured() || json.empty()) return put(graph::json_text(json, -1));
        const std::string line_break = '\n' + std::string(depth, ' ');
        for (char before = json.is_object() ? '{' : '['; const auto& item : json.items()) {
            put(std::exchange(before, ',') + line_break + ' ');
            if (json.is_object()) put(graph::json_text(item.key(), -1) + ": ");
            print(item.value(), depth + 1);
        }
        put(line_break + (json.is_object() ? '}' : ']'));
    }

    void end() { file_.write(pending_ + '\n'); }

private:
    void put(const std::string& text) {
        constexpr std::size_t piece_bytes = 1U << 16U;
        pending_ += text;
        if (pending_.size() >= piece_bytes) file_.write(std::exchange(pending_, {}));
    }

    files::OutputFile& file_;
    std::string pending_;
};

/// They are at runs[].clips[].notes.NAME.NODE[].
void pack_if_note(Json& value, std::span<const std::string> place) {
    if (place.size() == 8 && place[2] == "clips" && place[4] == "notes") value = packed(value);
}

}  // namespace

Json packed(const Json& note) {
    std::vector<std::uint8_t> bytes = Json::to_cbor(note);
    bytes.shrink_to_fit();
    return Json::binary(std::move(bytes));
}

Json unpacked(const Json& packed_note) { return Json::from_cbor(packed_note.get_binary()); }

void write_report(const std::filesystem::path& path, Json runs, files::Existing existing) {
    files::OutputFile file(path, existing);
    Printer printer(file);
    printer.print({{"format", format_name}, {"version", format_version}, {"runs", std::move(runs)}}, 0);
    printer.end();
    file.commit();
}

Json read_report(const std::filesystem::path& path) {
    Json report = graph::read_json(path, limit_bytes, pack_if_note);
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

Json merge_reports(const std::vector<std::filesystem::path>& paths) {
    Json runs = Json::array();
    for (const std::filesystem::path& path : paths) {
        for (Json& run : read_report(path)) {
            if (std::ranges::count(runs, run) > 0)
                throw std::runtime_error(path.string() + ": this run is given twice");
            runs.push_back(std::move(run));
        }
    }
    return runs;
}

}  // namespace unshimmer::cli
