#pragma once

#include <compare>
#include <functional>
#include <map>
#include <mutex>

#include "graph/run/executor.hpp"

namespace unshimmer::graph {

/// A queue of jobs that an executor's threads take in order of urgency. Its owner's mutex guards it, and is held when a
/// job starts: the job lets go of it for as long as its real work takes.
class Lane {
public:
    using Lock = std::unique_lock<std::mutex>;
    using Job = std::function<void(Lock&)>;

    /// The least goes first.
    struct Rank {
        std::size_t clip;
        std::int64_t tick;
        auto operator<=>(const Rank&) const = default;
    };

    Lane(std::mutex& mutex, int threads, std::unique_ptr<Executor> executor)
        : mutex_(mutex), threads_(threads), executor_(std::move(executor)) {}

    void push(Rank rank, Job job) {
        jobs_.emplace(rank, std::move(job));
        if (workers_ == threads_) return;
        ++workers_;
        executor_->submit([this] { work(); });
    }

private:
    void work() {
        Lock lock(mutex_);
        while (!jobs_.empty()) jobs_.extract(jobs_.begin()).mapped()(lock);
        --workers_;
    }

    std::mutex& mutex_;
    std::multimap<Rank, Job> jobs_;
    int threads_;
    int workers_ = 0;
    std::unique_ptr<Executor> executor_;  // last, so that its threads end first
};

}  // namespace unshimmer::graph
