#pragma once

#include <opencv2/core/cuda.hpp>

namespace unshimmer::degrade {

class Queue;

/// Where the operations on a device get their memory and put their work. Its matrices are dense, and last for all the
/// work that is queued while it lives.
class Device {
public:
    virtual ~Device() = default;

    virtual Queue& queue() = 0;
    virtual cv::cuda::GpuMat blank(cv::Size size, int type) = 0;

    /// The matrix may change as soon as this returns.
    virtual cv::cuda::GpuMat upload(const cv::Mat& matrix) = 0;

    /// Waits for the work so far.
    virtual cv::Mat download(const cv::cuda::GpuMat& matrix) = 0;
};

/// A picture on a device. Its pixels are there once the work that is queued has run.
struct DeviceImage {
    Device* device;
    cv::cuda::GpuMat pixels;

    cv::Size size() const { return pixels.size(); }
    int type() const { return pixels.type(); }
    int depth() const { return pixels.depth(); }
};

}  // namespace unshimmer::degrade
