#include "graph/run/executor.hpp"

#include <condition_variable>
#include <mutex>
#include <queue>
#include <thread>
#include <vector>

namespace unshimmer::graph {
namespace {

class ThreadExecutor : public Executor {
public:
    explicit ThreadExecutor(int threads) : limit_(threads) {}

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

std::unique_ptr<Executor> make_thread_executor(int threads) { return std::make_unique<ThreadExecutor>(threads); }

}  // namespace unshimmer::graph
