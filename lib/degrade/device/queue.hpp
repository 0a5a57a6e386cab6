#pragma once

#include <memory>
#include <opencv2/core/cuda.hpp>

#include "lib/degrade/device/kernels.hpp"

namespace unshimmer::degrade {

/// The work that the operations put on a stream. Each result already has its memory, and nothing here waits.
class Queue {
public:
    using GpuMat = cv::cuda::GpuMat;

    virtual ~Queue() = default;

    virtual void run(const kernels::Kernel& kernel, const kernels::Floats& result) = 0;

    /// As cv::Mat::convertTo.
    virtual void convert(const GpuMat& source, double scale, GpuMat result) = 0;

    /// The sum of two float pictures, held to 0..1.
    virtual void add_clamped(const GpuMat& a, const GpuMat& b, GpuMat result) = 0;

    /// As a linear cv::remap, with maps that are relative to each pixel and a mirrored border.
    virtual void displace(const GpuMat& source, const GpuMat& by_x, const GpuMat& by_y, GpuMat result) = 0;
};

/// Whether this build has OpenCV's cuda modules. Without them the nodes stay on the host.
bool has_queues();

/// One on a cudaStream_t.
std::unique_ptr<Queue> queue_on(void* stream);

}  // namespace unshimmer::degrade
