#pragma once

#include <functional>
#include <memory>

namespace unshimmer::graph {

/// Threads that run tasks. Its destructor waits for them all.
class Executor {
public:
    virtual ~Executor() = default;
    virtual void submit(std::function<void()> task) = 0;
};

/// TBB's workers, for tasks that compute.
std::unique_ptr<Executor> make_tbb_executor(int threads);

/// Threads of its own, for tasks that wait. Each starts when it is first needed.
std::unique_ptr<Executor> make_thread_executor(int threads);

/// How many cores this process may use.
int available_cores();

}  // namespace unshimmer::graph
