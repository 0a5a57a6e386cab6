#include "lib/network/run/replica_pool.hpp"

#include <malloc.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <boost/scope/defer.hpp>

#include "lib/network/run/batch.hpp"

namespace unshimmer::network {

constexpr std::size_t max_shapes_kept = 8;

ReplicaPool::ReplicaPool(ModelFor model_for, Backend backend, int batch)
    : model_for_(std::move(model_for)),
      backend_(backend),
      pass_{[this](const std::vector<Tensor>& inputs) { return run_here(inputs); }, batch},
      queue_(backend.on_gpu() ? GpuQueue::of(backend.gpu) : nullptr) {}

std::vector<Tensor> ReplicaPool::run(const std::vector<Tensor>& inputs) {
    return queue_ ? queue_->run(pass_, inputs) : run_here(inputs);
}

void ReplicaPool::fill_streams(const std::vector<Tensor>& typical) {
    if (!queue_) return;
    std::call_once(filled_, [&] {
        run(typical);  // the first replica, unless a probe has made it
        const auto add_one = [&] {
            const auto on_new = [this](const auto& inputs) { return run_new(inputs, *shelf_for(shapes_of(inputs))); };
            queue_->run({on_new, pass_.batch}, typical);
        };
        std::vector<std::future<void>> others(backend_.gpu.streams - 1);
        for (std::future<void>& other : others) other = std::async(std::launch::async, add_one);
        for (std::future<void>& other : others) other.get();
    });
}

std::vector<Tensor> ReplicaPool::run_here(const std::vector<Tensor>& inputs) {
    const std::shared_ptr<Shelf> shelf = shelf_for(shapes_of(inputs));
    if (std::optional<Replica> replica = borrow(*shelf)) {
        std::vector<Tensor> outputs = replica->run(inputs);
        give_back(*shelf, std::move(*replica));
        return outputs;
    }
    const boost::scope::defer_guard grown([&] {
        const std::lock_guard lock(mutex_);
        shelf->growing = false;
        changed_.notify_all();
    });
    // If the compiler uses TBB, this thread must not meanwhile take up a task that would wait for it.
    return tbb::this_task_arena::isolate([&] { return run_new(inputs, *shelf); });
}

std::vector<Tensor> ReplicaPool::run_new(const std::vector<Tensor>& inputs, Shelf& shelf) {
    Replica replica(model_for_(shelf.shapes), shelf.shapes, backend_);
    std::vector<Tensor> outputs = replica.run(inputs);
    malloc_trim(0);  // compiling frees tens of megabytes, in pieces that the allocator would keep
    give_back(shelf, std::move(replica));
    return outputs;
}

/// These shapes also become the most recently used.
std::shared_ptr<ReplicaPool::Shelf> ReplicaPool::shelf_for(const std::vector<Shape>& shapes) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(shelves_, shapes, &Shelf::shapes);
    if (found == shelves_.end()) {
        shelves_.push_front(std::make_shared<Shelf>(Shelf{shapes}));
    } else {
        shelves_.splice(shelves_.begin(), shelves_, found);
    }
    if (shelves_.size() > max_shapes_kept) shelves_.pop_back();
    return shelves_.front();
}

/// Nothing, if it falls to this call to make one.
std::optional<Replica> ReplicaPool::borrow(Shelf& shelf) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !shelf.idle.empty() || !shelf.growing; });
    if (shelf.idle.empty()) {
        shelf.growing = true;
        return std::nullopt;
    }
    Replica replica = std::move(shelf.idle.back());
    shelf.idle.pop_back();
    return replica;
}

void ReplicaPool::give_back(Shelf& shelf, Replica replica) {
    const std::lock_guard lock(mutex_);
    shelf.idle.push_back(std::move(replica));
    changed_.notify_all();
}

}  // namespace unshimmer::network
