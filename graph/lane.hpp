#pragma once

#include <atomic>
#include <compare>
#include <functional>
#include <map>
#include <mutex>

#include "graph/pool.hpp"

namespace unshimmer::graph {

/// A queue of jobs that a pool's threads take in order of urgency. Its owner's mutex guards it, and is held when a job
/// starts: the job lets go of it for as long as its real work takes.
class Lane {
    /// Gives up after a microsecond or two.
    static bool spin_until(const auto& holds) {
        constexpr int spins = 100;
        for (int spin = 0; spin < spins; ++spin) {
            if (holds()) return true;
#ifdef __x86_64__
            __builtin_ia32_pause();
#endif
        }
        return false;
    }

public:
    using Lock = std::unique_lock<std::mutex>;
    using Job = std::function<void(Lock&)>;

    /// The least goes first.
    struct Rank {
        std::size_t clip;
        std::int64_t tick;
        auto operator<=>(const Rank&) const = default;
    };

    Lane(std::mutex& mutex, int threads, std::unique_ptr<Pool> pool, std::function<void()> prepare_thread)
        : mutex_(mutex), prepare_thread_(std::move(prepare_thread)), threads_(threads), pool_(std::move(pool)) {}

    /// Takes the lock back after a job's work. It is held for less time than a thread takes to sleep, so this spins
    /// first.
    static void relock(Lock& lock) {
        if (!spin_until([&] { return lock.try_lock(); })) lock.lock();
    }

    void push(Rank rank, Job job) {
        jobs_.emplace(rank, std::move(job));
        has_jobs_.store(true, std::memory_order_relaxed);
        if (workers_ == threads_) return;
        ++workers_;
        pool_->submit([this] { work(); });
    }

private:
    void work() {
        if (prepare_thread_) prepare_thread_();
        Lock lock(mutex_);
        while (!jobs_.empty() || linger(lock)) {
            const auto job = jobs_.extract(jobs_.begin());
            has_jobs_.store(!jobs_.empty(), std::memory_order_relaxed);
            job.mapped()(lock);
        }
        --workers_;
    }

    /// Whether a job comes in less time than it takes to leave the pool and be submitted again.
    bool linger(Lock& lock) {
        lock.unlock();
        spin_until([this] { return has_jobs_.load(std::memory_order_relaxed); });
        relock(lock);
        return !jobs_.empty();
    }

    std::mutex& mutex_;
    std::function<void()> prepare_thread_;
    std::multimap<Rank, Job> jobs_;
    std::atomic<bool> has_jobs_ = false;  ///< a hint for those who linger
    int threads_;
    int workers_ = 0;
    std::unique_ptr<Pool> pool_;  // last, so that its threads end first
};

}  // namespace unshimmer::graph
