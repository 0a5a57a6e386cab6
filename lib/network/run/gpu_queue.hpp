#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "lib/network/run/backend.hpp"
#include "lib/network/run/watch.hpp"
#include "lib/network/tensor.hpp"

namespace unshimmer::network {

/// The threads that wait on a GPU for its networks, one for each stream. A thread that comes free takes the oldest
/// call, and with it others that wait for the same network. So batches fill under load, and no call waits for company.
class GpuQueue {
public:
    struct Pass {
        std::function<std::vector<Tensor>(const std::vector<Tensor>&)> run;

        /// How many calls `run` takes at once, stacked along the first axis of every input and output. A short batch
        /// is filled up, so that a call meets the same kernels, and gets the same result, whatever the load.
        int batch = 1;
    };

    explicit GpuQueue(int count);

    /// Those that every network on this GPU shares.
    static std::shared_ptr<GpuQueue> of(Gpu gpu);

    /// Waits for this call's share of a pass, or throws what that pass threw.
    std::vector<Tensor> run(const Pass& pass, const std::vector<Tensor>& inputs);

private:
    struct Share {
        std::vector<Tensor> outputs;  ///< of the whole batch
        int index;
        PassTime time;
    };
    struct Call {
        const Pass* pass;
        std::vector<Tensor> inputs;
        std::promise<Share> share;
    };

    void serve(int stream, const std::stop_token& stop);
    std::vector<Call> next_batch(const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any called_;
    std::list<Call> waiting_;
    std::vector<std::jthread> threads_;  // last, so that they are joined first
};

}  // namespace unshimmer::network
