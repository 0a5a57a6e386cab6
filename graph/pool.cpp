#include "graph/pool.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <condition_variable>
#include <mutex>
#include <queue>
#include <thread>
#include <vector>

namespace unshimmer::graph {
namespace {

// A prebuilt TBB synchronises in ways that ThreadSanitizer cannot see.
#ifdef __SANITIZE_THREAD__
constexpr bool use_tbb = false;
#else
constexpr bool use_tbb = true;
#endif

class TbbPool : public Pool {
public:
    // TBB's limit counts the calling thread, which here only waits.
    explicit TbbPool(int threads)
        : limit_(tbb::global_control::max_allowed_parallelism, std::max(threads, available_cores()) + 1),
          arena_(threads, 0) {}

    ~TbbPool() noexcept override {
        arena_.execute([this] { tasks_.wait(); });
    }

    // Isolated, so that a node which uses TBB itself never picks up other nodes' work while it waits.
    void submit(std::function<void()> task) override {
        arena_.enqueue(tasks_.defer([task = std::move(task)] { tbb::this_task_arena::isolate(task); }));
    }

private:
    tbb::global_control limit_;
    tbb::task_arena arena_;
    tbb::task_group tasks_;
};

class ThreadPool : public Pool {
public:
    explicit ThreadPool(int threads) : limit_(threads) {}

    void submit(std::function<void()> task) override {
        const std::scoped_lock lock(mutex_);
        tasks_.push(std::move(task));
        if (++unfinished_ > threads_.size() && threads_.size() < limit_) {
            threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
        }
        wake_.notify_one();
    }

private:
    void serve(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (wake_.wait(lock, stop, [this] { return !tasks_.empty(); })) {
            const std::function<void()> task = std::move(tasks_.front());
            tasks_.pop();
            lock.unlock();
            task();
            lock.lock();
            --unfinished_;
        }
    }

    std::size_t limit_;
    std::size_t unfinished_ = 0;
    std::mutex mutex_;
    std::condition_variable_any wake_;
    std::queue<std::function<void()>> tasks_;
    std::vector<std::jthread> threads_;  // last, so that they are joined first
};

}  // namespace

std::unique_ptr<Pool> make_compute_pool(int threads) {
    return use_tbb ? std::make_unique<TbbPool>(threads) : make_thread_pool(threads);
}

std::unique_ptr<Pool> make_thread_pool(int threads) { return std::make_unique<ThreadPool>(threads); }

int available_cores() { return tbb::info::default_concurrency(); }

}  // namespace unshimmer::graph
