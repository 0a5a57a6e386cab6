#include "graph/run/journal.hpp"

#include <algorithm>

namespace unshimmer::graph {
namespace {

/// A clip of any length keeps and shows only this many diagnostics of a node and severity.
constexpr std::ptrdiff_t max_diagnostics = 100;

std::string label_of(const Value& clip) {
    const bool has_path = clip["path"].kind() == Kind::text && clip["path"].size() > 0;
    return clip.get_or<std::string>(has_path ? "path" : "name", "");
}

bool is_event(const std::string& name, const Value& note) {
    return name == "event" && note["event"].kind() == Kind::text;
}

Value event_in(const Value& clip, const Value& note) {
    const Value file = clip.is_nothing() ? Value() : Value(label_of(clip));
    return Value::record({{"event", note["event"]}, {"file", file}}).with(note.fields());
}

}  // namespace

void Journal::Writer::report(Severity severity, const std::string& message) {
    const std::scoped_lock lock(journal_.mutex_);
    std::vector<Diagnostic>& said = log_.records.diagnostics;
    const auto is_alike = [&](const Diagnostic& other) { return other.node == node_ && other.severity == severity; };
    const auto is_same = [&](const Diagnostic& other) { return is_alike(other) && other.message == message; };
    const auto alike = std::ranges::count_if(said, is_alike);
    if (alike > max_diagnostics || std::ranges::any_of(said, is_same)) return;

    said.push_back({severity, label_of(log_.clip), node_, tick_,
                    alike < max_diagnostics ? message : "further messages from `" + node_ + "` are not shown"});
    if (journal_.options_.on_diagnostic) journal_.options_.on_diagnostic(said.back());
}

bool Journal::Writer::damaged() const {
    const std::scoped_lock lock(journal_.mutex_);
    return log_.records.has(Severity::damage);
}

void Journal::Writer::count(const std::string& name, std::int64_t amount) {
    const std::scoped_lock lock(journal_.mutex_);
    log_.records.counts[name] += amount;
}

void Journal::Writer::note(const std::string& name, const Value& value) {
    const std::scoped_lock lock(journal_.mutex_);
    if (is_event(name, value)) {
        if (journal_.options_.on_event) journal_.options_.on_event(event_in(log_.clip, value));
        return;
    }
    if (!journal_.options_.keep_notes) return;
    Note& note = log_.records.notes.emplace_back(node_, name, value);
    if (journal_.options_.on_note) journal_.options_.on_note(note);
}

void Journal::Stopwatch::stop() {
    span_->end = Span::Clock::now();
    journal_.show(*span_);
}

void Journal::show(const Span& span) {
    if (!wants_spans()) return;
    const std::scoped_lock lock(mutex_);
    options_.on_span(span);
}

void Journal::show(const Progress& progress) {
    const std::scoped_lock lock(mutex_);
    if (options_.on_progress) options_.on_progress(progress);
}

}  // namespace unshimmer::graph
