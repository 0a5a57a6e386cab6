#include "cli/evidence/timing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "graph/json.hpp"

namespace unshimmer::cli {
namespace {

void append(std::string& events, const graph::Json& event) {
    events += (events.empty() ? "" : ",\n") + graph::json_text(event, -1);
}

}  // namespace

void Timing::add(const graph::Span& span) {
    using Microseconds = std::chrono::duration<double, std::micro>;
    const bool is_call = span.row.empty();
    Total& total = totals_[is_call ? std::string(span.node) : fmt::format("{} (queued)", span.node)];
    (span.hook == "create" ? total.set_up_s : total.work_s) +=
        std::chrono::duration<double>(span.end - span.start).count();
    if (span.hook == "process" || !is_call) ++total.calls;
    if (!keep_each_) return;

    const graph::Json event{
        {"name", span.node},
        {"cat", span.hook},
        {"ph", "X"},
        {"ts", Microseconds(span.start - start_).count()},
        {"dur", Microseconds(span.end - span.start).count()},
        {"pid", 1},
        {"tid", row_of(span)},
        {"args", graph::to_json(Value::record({{"clip", span.clip["name"]}, {"frame", span.tick}}))}};
    append(events_, event);
}

std::size_t Timing::row_of(const graph::Span& span) {
    if (span.row.empty()) return rows_.try_emplace(std::this_thread::get_id(), rows_.size()).first->second;
    const auto [row, is_new] = rows_.try_emplace(std::string(span.row), rows_.size());
    if (is_new) {
        append(
            events_,
            {{"name", "thread_name"}, {"ph", "M"}, {"pid", 1}, {"tid", row->second}, {"args", {{"name", span.row}}}});
    }
    return row->second;
}

std::string Timing::table() const {
    std::vector<std::pair<std::string, Total>> rows(totals_.begin(), totals_.end());
    std::ranges::sort(rows, std::greater(), [](const auto& row) { return row.second.set_up_s + row.second.work_s; });
    std::string text = fmt::format("{:>9} {:>9} {:>9} {:>9}  node\n", "set-up s", "work s", "calls", "ms a call");
    for (const auto& [node, total] : rows) {
        const double each_ms = 1000 * total.work_s / static_cast<double>(std::max<std::int64_t>(total.calls, 1));
        text +=
            fmt::format("{:9.3f} {:9.3f} {:9} {:9.3f}  {}\n", total.set_up_s, total.work_s, total.calls, each_ms, node);
    }
    return text;
}

std::string Timing::trace() const { return "{\"traceEvents\": [\n" + events_ + "\n]}\n"; }

}  // namespace unshimmer::cli
