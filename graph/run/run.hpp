#pragma once

#include <atomic>
#include <chrono>
#include <functional>

#include "device/cuda.hpp"
#include "graph/graph.hpp"
#include "plugins/call.hpp"

namespace unshimmer::graph {

using plugins::Severity;

struct Diagnostic {
    Severity severity = Severity::warning;
    std::string clip;  ///< its path, or else its name; empty outside a clip
    std::string node;
    std::optional<std::int64_t> frame;
    std::string message;

    /// As in "clip.mp4: the cause (node `sharp`, frame 12)".
    std::string text() const;
};

struct Progress {
    std::size_t clips = 0;
    std::size_t clips_done = 0;
    std::int64_t ticks_done = 0;
    std::optional<double> fraction;  ///< unknown while a lone clip has no expected length
};

/// One call to a node, or the work that a call queued elsewhere.
struct Span {
    using Clock = std::chrono::steady_clock;

    std::string_view node, hook;
    Value clip;
    std::optional<std::int64_t> tick;
    Clock::time_point start, end;
    std::string_view row;  ///< where queued work ran, such as "stream 2"; empty for a call
};

struct Note {
    std::string node, name;
    Value value;
};

struct RunOptions {
    int threads = 0;  ///< 0 is one for each core that the process may use
    int budget = 0;   ///< ticks in flight besides those that windows need; 0 suits the threads and streams
    std::uint64_t seed = 0;

    /// Two ways to end a run early, which may be set from any thread or from a signal handler. Either way the open
    /// clips close as `stopped`. `stop` drops the ticks in flight. `end_input` ends the source as if its clip had ended
    /// there, so every node finishes the ticks that were read; it becomes a `stop` if that takes longer than `grace`.
    const std::atomic<bool>* stop = nullptr;
    const std::atomic<bool>* end_input = nullptr;
    std::chrono::duration<double> grace{5};

    int device = US_HOST;  ///< or the number of a CUDA device
    int streams = 4;       ///< on that device
    std::function<std::shared_ptr<device::Device>(int index)> open_device = device::open_gpu;

    /// Is given the source's list of clips before any is opened. It may throw, to refuse the run.
    std::function<void(const Value& clips)> on_clips;

    /// These are called one at a time, from any thread, and must not throw.
    std::function<void(const Diagnostic&)> on_diagnostic;
    std::function<void(const Progress&)> on_progress;
    std::function<void(Note&)> on_note;        ///< what it leaves in the note is kept
    std::function<void(const Span&)> on_span;  ///< a call's span comes on the thread that made the call

    /// As those, for each note called "event" that is a record with a text `event`. Within a clip the record also gets
    /// the clip's `file`. Events are not kept.
    std::function<void(const Value& event)> on_event;

    bool keep_notes = true;  ///< they take memory for as long as the run lasts
};

/// What nodes recorded about a clip, or about the run outside its clips.
struct Records {
    std::map<std::string, std::int64_t> counts;
    std::vector<Note> notes;
    std::vector<Diagnostic> diagnostics;

    bool has(Severity severity) const;
};

struct ClipResult : Records {
    Value clip;
    Ending ending = Ending::stopped;
    bool done_before = false;  ///< a sink had it already, so it was not read
    std::int64_t ticks = 0;    ///< on which the source gave something
};

struct RunResult : Records {
    std::vector<ClipResult> clips;
    Value results;  ///< the fields of every record that `finish` returned
    bool stopped = false;
    double seconds = 0;

    /// Whether no clip failed or was damaged, and every node finished.
    bool is_clean() const;

    /// `files`, `failed`, `damaged`, `skipped`, the totals of the clips that did not fail, `seconds`, `stopped` if it
    /// was, and the results.
    Value summary() const;
};

/// Runs a graph to its end. Throws SetupError if a node cannot be set up or refuses the source's clips; any later fault
/// is in the result.
RunResult run(const Graph& graph, const RunOptions& options = {});

}  // namespace unshimmer::graph
