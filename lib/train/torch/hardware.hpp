#pragma once

#include <string>

#include "lib/train/torch/aten.hpp"

namespace unshimmer::train {

/// Where a training computes.
struct Hardware {
    at::Device device = at::kCPU;
    at::ScalarType precision = at::kFloat;  ///< of convolutions and their activations; weights stay in fp32

    /// From the nodes' parameters of these names. Throws if there is no such device.
    static Hardware named(const std::string& device, const std::string& precision);

    /// A host tensor on the device. It does not wait for the work that is queued there.
    at::Tensor upload(const at::Tensor& tensor) const;

    /// Random numbers on the device.
    at::Generator generator(std::uint64_t seed) const;

    std::string description() const;
};

/// Tunes libtorch and the allocator for a process that takes the same step again and again. 0 threads is one a core.
void prepare_process(int threads);

/// While one lives, this thread has libtorch's thread count, and flushes denormal numbers, which are slow.
class ComputingThread {
public:
    ComputingThread();
    ~ComputingThread();
    ComputingThread(const ComputingThread&) = delete;
    ComputingThread& operator=(const ComputingThread&) = delete;
};

}  // namespace unshimmer::train
