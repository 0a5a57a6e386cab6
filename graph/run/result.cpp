#include <fmt/format.h>

#include <algorithm>

#include "graph/run/run.hpp"

namespace unshimmer::graph {

std::string Diagnostic::text() const {
    std::string line = clip.empty() || message.starts_with(clip + ":") ? message : fmt::format("{}: {}", clip, message);
    if (severity != Severity::error) return line;
    return frame ? fmt::format("{} (node `{}`, frame {})", line, node, *frame)
                 : fmt::format("{} (node `{}`)", line, node);
}

bool Records::has(Severity severity) const {
    return std::ranges::count(diagnostics, severity, &Diagnostic::severity) > 0;
}

bool RunResult::is_clean() const {
    const auto sound = [](const Records& records) {
        return !records.has(Severity::error) && !records.has(Severity::damage);
    };
    return sound(*this) && std::ranges::all_of(clips, sound);
}

Value RunResult::summary() const {
    std::vector<Field> fields{{"files", clips.size()}};
    const auto tally = [&](const char* name, const auto& is_one) {
        fields.push_back({name, std::ranges::count_if(clips, is_one)});
    };
    tally("failed", [](const ClipResult& clip) { return clip.ending == Ending::failed; });
    tally("damaged", [](const ClipResult& clip) { return clip.has(Severity::damage); });
    tally("skipped", [](const ClipResult& clip) { return clip.done_before; });

    std::map<std::string, std::int64_t> totals = counts;
    totals.try_emplace("frames");
    for (const ClipResult& clip : clips) {
        if (clip.ending == Ending::failed) continue;
        totals["frames"] += clip.ticks;
        for (const auto& [name, amount] : clip.counts) totals[name] += amount;
    }
    for (const auto& [name, amount] : totals) fields.push_back({name, amount});
    fields.push_back({"seconds", seconds});
    if (stopped) fields.push_back({"stopped", true});
    return Value::record(fields).with(results.fields());
}

}  // namespace unshimmer::graph
