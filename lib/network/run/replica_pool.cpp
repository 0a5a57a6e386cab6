#include "lib/network/run/replica_pool.hpp"

#include <malloc.h>

#include <algorithm>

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
            queue_->run({[this](const std::vector<Tensor>& inputs) { return run_new(inputs); }, pass_.batch}, typical);
        };
        std::vector<std::future<void>> others(backend_.gpu.streams - 1);
        for (std::future<void>& other : others) other = std::async(std::launch::async, add_one);
        for (std::future<void>& other : others) other.get();
    });
}

std::vector<Tensor> ReplicaPool::run_here(const std::vector<Tensor>& inputs) {
    const std::vector<Shape> shapes = shapes_of(inputs);
    std::optional<Replica> replica = borrow(shapes);
    if (!replica) return run_new(inputs);
    std::vector<Tensor> outputs = replica->run(inputs);
    give_back(shapes, std::move(*replica));
    return outputs;
}

std::vector<Tensor> ReplicaPool::run_new(const std::vector<Tensor>& inputs) {
    const std::vector<Shape> shapes = shapes_of(inputs);
    Replica replica(model_for_(shapes), shapes, backend_);
    std::vector<Tensor> outputs = replica.run(inputs);
    malloc_trim(0);  // compiling frees tens of megabytes, in pieces that the allocator would keep
    give_back(shapes, std::move(replica));
    return outputs;
}

/// These shapes also become the most recently used.
std::vector<Replica>& ReplicaPool::idle_for(const std::vector<Shape>& shapes) {
    const auto found = std::ranges::find(shelves_, shapes, &Shelf::shapes);
    if (found == shelves_.end()) {
        shelves_.push_front({shapes, {}});
    } else {
        shelves_.splice(shelves_.begin(), shelves_, found);
    }
    if (shelves_.size() > max_shapes_kept) shelves_.pop_back();
    return shelves_.front().idle;
}

std::optional<Replica> ReplicaPool::borrow(const std::vector<Shape>& shapes) {
    const std::lock_guard lock(mutex_);
    std::vector<Replica>& idle = idle_for(shapes);
    if (idle.empty()) return std::nullopt;
    Replica replica = std::move(idle.back());
    idle.pop_back();
    return replica;
}

void ReplicaPool::give_back(const std::vector<Shape>& shapes, Replica replica) {
    const std::lock_guard lock(mutex_);
    idle_for(shapes).push_back(std::move(replica));
}

}  // namespace unshimmer::network
