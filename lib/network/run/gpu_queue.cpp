#include "lib/network/run/gpu_queue.hpp"

#include <algorithm>
#include <map>

#include "lib/network/run/batch.hpp"

namespace unshimmer::network {

GpuQueue::GpuQueue(int count) {
    for (int i = 0; i < count; ++i) threads_.emplace_back([this, i](const std::stop_token& stop) { serve(i, stop); });
}

std::shared_ptr<GpuQueue> GpuQueue::of(Gpu gpu) {
    static std::mutex mutex;
    static std::map<Gpu, std::weak_ptr<GpuQueue>> in_use;
    const std::lock_guard lock(mutex);
    std::shared_ptr<GpuQueue> streams = in_use[gpu].lock();
    if (!streams) in_use[gpu] = streams = std::make_shared<GpuQueue>(gpu.streams);
    return streams;
}

std::vector<Tensor> GpuQueue::run(const Pass& pass, const std::vector<Tensor>& inputs) {
    std::unique_lock lock(mutex_);
    std::future<Share> share = waiting_.emplace_back(Call{&pass, inputs, {}}).share.get_future();
    lock.unlock();
    called_.notify_one();

    auto [outputs, index, time] = share.get();
    if (index == 0) PassWatch::tell(time);
    for (Tensor& output : outputs) output = part_of(output, index, pass.batch);
    return outputs;
}

std::vector<GpuQueue::Call> GpuQueue::next_batch(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!called_.wait(lock, stop, [this] { return !waiting_.empty(); })) return {};
    const Pass* const pass = waiting_.front().pass;
    const std::vector<Shape> shapes = shapes_of(waiting_.front().inputs);
    std::vector<Call> calls;
    for (auto call = waiting_.begin(); call != waiting_.end() && std::ssize(calls) < pass->batch;) {
        if (call->pass != pass || shapes_of(call->inputs) != shapes) {
            ++call;
            continue;
        }
        calls.push_back(std::move(*call));
        call = waiting_.erase(call);
    }
    return calls;
}

void GpuQueue::serve(int stream, const std::stop_token& stop) {
    for (std::vector<Call> calls; !(calls = next_batch(stop)).empty();) {
        try {
            const Pass& pass = *calls[0].pass;
            std::vector<Tensor> inputs = calls[0].inputs;
            for (std::size_t i = 0; i < inputs.size(); ++i) {
                std::vector<Tensor> parts(pass.batch, inputs[i]);
                std::ranges::transform(calls, parts.begin(), [i](const Call& call) { return call.inputs[i]; });
                inputs[i] = stacked(parts);
            }
            const auto start = std::chrono::steady_clock::now();
            const std::vector<Tensor> outputs = pass.run(inputs);
            const PassTime time{stream, start, std::chrono::steady_clock::now()};
            for (int index = 0; Call& call : calls) call.share.set_value({outputs, index++, time});
        } catch (...) {
            for (Call& call : calls) call.share.set_exception(std::current_exception());
        }
    }
}

}  // namespace unshimmer::network
