#pragma once

#include <functional>
#include <memory>

namespace unshimmer::graph {

/// Threads that run tasks. Its destructor waits for them all.
class Pool {
public:
    virtual ~Pool() = default;
    virtual void submit(std::function<void()> task) = 0;
};

/// TBB's workers, for tasks that compute.
std::unique_ptr<Pool> make_compute_pool(int threads);

/// Threads of its own, for tasks that wait. Each starts when it is first needed.
std::unique_ptr<Pool> make_thread_pool(int threads);

/// How many cores this process may use.
int available_cores();

}  // namespace unshimmer::graph
