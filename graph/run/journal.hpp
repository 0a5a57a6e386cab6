#pragma once

#include <mutex>

#include "graph/run/run.hpp"

namespace unshimmer::graph {

/// Keeps what nodes say during a run, and tells the user. Any thread may write to it.
class Journal {
public:
    /// One clip's part of the journal, or the run's own.
    struct Log {
        Records& records;
        Value clip;
        std::atomic<std::int64_t> expected_ticks = 0;
    };

    /// One node's way to write in a log.
    class Writer : public plugins::Listener {
    public:
        Writer(Journal& journal, Log& log, const GraphNode& node, std::optional<std::int64_t> tick = {})
            : journal_(journal), log_(log), node_(node.name), tick_(tick), is_source_(node.type->is_source()) {}

        void report(Severity severity, const std::string& message) override;
        void count(const std::string& name, std::int64_t amount) override;
        void note(const std::string& name, const Value& value) override;
        void expect(std::int64_t ticks) override { log_.expected_ticks = ticks; }
        bool cancelled() const override { return is_source_ ? journal_.input_ended() : journal_.stop_requested(); }
        bool damaged() const override;
        void trace(const std::string& row, Span::Clock::time_point start, Span::Clock::time_point end) override {
            journal_.show(Span{node_, "queued", log_.clip, tick_, start, end, row});
        }

    private:
        Journal& journal_;
        Log& log_;
        const std::string& node_;
        std::optional<std::int64_t> tick_;
        bool is_source_;
    };

    /// Times a call to a node for as long as it lives, if the user asked for that.
    class Stopwatch {
    public:
        Stopwatch(Journal& journal, std::string_view node, std::string_view hook, const Log& log,
                  std::optional<std::int64_t> tick = {})
            : journal_(journal) {
            if (journal.wants_spans()) span_ = std::make_unique<Span>(node, hook, log.clip, tick, Span::Clock::now());
        }
        ~Stopwatch() {
            if (span_) stop();
        }
        Stopwatch(const Stopwatch&) = delete;
        Stopwatch& operator=(const Stopwatch&) = delete;

    private:
        void stop();

        Journal& journal_;
        std::unique_ptr<Span> span_;
    };

    explicit Journal(const RunOptions& options) : options_(options) {}

    bool stop_requested() const { return is_set(options_.stop) || stopped_; }
    bool input_ended() const { return is_set(options_.end_input) || stop_requested(); }
    void request_stop() { stopped_ = true; }

    bool wants_spans() const { return options_.on_span != nullptr; }

    void show(const Progress& progress);
    void show(const Span& span);

private:
    static bool is_set(const std::atomic<bool>* flag) { return flag != nullptr && *flag; }

    const RunOptions& options_;
    std::atomic<bool> stopped_ = false;
    std::mutex mutex_;
};

}  // namespace unshimmer::graph
