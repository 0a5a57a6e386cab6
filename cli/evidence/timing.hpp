#pragma once

#include <thread>
#include <variant>

#include "graph/run/run.hpp"

namespace unshimmer::cli {

/// Where a command's time went.
class Timing {
public:
    /// Only with `keep_each` is there a trace, which takes memory for every call.
    explicit Timing(bool keep_each) : keep_each_(keep_each) {}

    void add(const graph::Span& span);

    /// A line for each node, the slowest first.
    std::string table() const;

    /// In Chrome's trace event format, with a row for each thread and each stream.
    std::string trace() const;

private:
    struct Total {
        double set_up_s = 0;
        double work_s = 0;
        std::int64_t calls = 0;
    };

    std::size_t row_of(const graph::Span& span);

    bool keep_each_;
    graph::Span::Clock::time_point start_ = graph::Span::Clock::now();
    std::map<std::string, Total> totals_;
    std::map<std::variant<std::thread::id, std::string>, std::size_t> rows_;
    std::string events_;
};

}  // namespace unshimmer::cli
