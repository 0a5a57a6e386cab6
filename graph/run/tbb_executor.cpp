#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include "graph/run/executor.hpp"

namespace unshimmer::graph {
namespace {

// A prebuilt TBB synchronises in ways that ThreadSanitizer cannot see.
#ifdef __SANITIZE_THREAD__
constexpr bool use_tbb = false;
#else
constexpr bool use_tbb = true;
#endif

class TbbExecutor : public Executor {
public:
    // TBB's limit counts the calling thread, which here only waits.
    explicit TbbExecutor(int threads)
        : limit_(tbb::global_control::max_allowed_parallelism, std::max(threads, available_cores()) + 1),
          arena_(threads, 0) {}

    ~TbbExecutor() noexcept override {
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

}  // namespace

std::unique_ptr<Executor> make_tbb_executor(int threads) {
    return use_tbb ? std::make_unique<TbbExecutor>(threads) : make_thread_executor(threads);
}

int available_cores() { return tbb::info::default_concurrency(); }

}  // namespace unshimmer::graph
