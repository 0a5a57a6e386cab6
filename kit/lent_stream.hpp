#pragma once

#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>
#include <vector>

#include "lib/degrade/device/image.hpp"
#include "lib/degrade/device/queue.hpp"

namespace unshimmer::degrade {

/// The device of a call that was lent a stream. All its memory is the engine's, since CUDA waits when it frees any.
class LentDevice : public Device {
public:
    explicit LentDevice(Call& call) : call_(&call), queue_(queue_on(call.stream())) {}

    Queue& queue() override { return *queue_; }
    cv::cuda::GpuMat blank(cv::Size size, int type) override;
    cv::cuda::GpuMat upload(const cv::Mat& matrix) override { return mapped(matrix); }
    cv::Mat download(const cv::cuda::GpuMat& matrix) override { return value_of(matrix).as<cv::Mat>(); }

    /// Throws unless the tensor is a picture.
    cv::cuda::GpuMat mapped(const Value& tensor);

    /// The tensor behind a matrix that `blank` gave.
    const Value& value_of(const cv::cuda::GpuMat& matrix) const;

private:
    Call* call_;
    std::unique_ptr<Queue> queue_;
    std::vector<BlankTensor> made_;
};

/// What `change` makes of a frame's image: of a DeviceImage if the call has a stream, and otherwise of a cv::Mat.
Value changed_image(Call& call, const Frame& frame, const auto& change) {
    if (!call.stream()) return change(frame.image());
    LentDevice device(call);
    return device.value_of(change(DeviceImage{&device, device.mapped(frame["image"])}).pixels);
}

}  // namespace unshimmer::degrade
