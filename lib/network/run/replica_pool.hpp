#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "lib/network/run/gpu_queue.hpp"
#include "lib/network/run/replica.hpp"

namespace unshimmer::network {

using ModelFor = std::function<OnnxModel(const std::vector<Shape>&)>;

/// One model's replicas on one back end, for the few shapes that were used last.
///
/// They are made one at a time, and only for a call that finds none idle. Other calls meanwhile take turns with those
/// that there are. So their number follows the work, and not the threads.
class ReplicaPool {
public:
    /// On a GPU, `batch` calls make one pass.
    ReplicaPool(ModelFor model_for, Backend backend, int batch = 1);

    Backend backend() const { return backend_; }

    std::vector<Tensor> run(const std::vector<Tensor>& inputs);

    /// Compiles a replica for each of a GPU's streams, so that a lack of memory shows before any input is opened.
    void fill_streams(const std::vector<Tensor>& typical);

private:
    struct Shelf {
        std::vector<Shape> shapes;
        std::vector<Replica> idle;
        bool growing = false;  ///< whether a call is making a replica
    };

    std::vector<Tensor> run_here(const std::vector<Tensor>& inputs);
    std::vector<Tensor> run_new(const std::vector<Tensor>& inputs, Shelf& shelf);
    std::shared_ptr<Shelf> shelf_for(const std::vector<Shape>& shapes);
    std::optional<Replica> borrow(Shelf& shelf);
    void give_back(Shelf& shelf, Replica replica);

    ModelFor model_for_;
    Backend backend_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::list<std::shared_ptr<Shelf>> shelves_;
    std::once_flag filled_;
    GpuQueue::Pass pass_;
    std::shared_ptr<GpuQueue> queue_;  ///< null on the processor
};

}  // namespace unshimmer::network
