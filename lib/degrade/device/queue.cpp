#include "lib/degrade/device/queue.hpp"

#include <cstdint>
#include <stdexcept>

#ifdef UNSHIMMER_CV_CUDA
#include <opencv2/cudaarithm.hpp>
#include <opencv2/cudawarping.hpp>
#endif

namespace unshimmer::degrade {

#ifdef UNSHIMMER_CV_CUDA

namespace {

/// None of these calls allocates, waits or reaches NPP, given a stream and a result of the right size and type.
class CudaQueue : public Queue {
public:
    explicit CudaQueue(void* stream) : stream_(cv::cuda::wrapStream(reinterpret_cast<std::uintptr_t>(stream))) {}

    void run(const kernels::Kernel& kernel, const kernels::Floats& result) override {
        kernels::launch(kernel, result, stream_.cudaPtr());
    }

    void convert(const GpuMat& source, double scale, GpuMat result) override {
        source.convertTo(result, result.depth(), scale, 0, stream_);
    }

    void add_clamped(const GpuMat& a, const GpuMat& b, GpuMat result) override {
        cv::cuda::add(a, b, result, cv::noArray(), -1, stream_);
        GpuMat values = result.reshape(1);  // a scalar bound is for one channel only
        cv::cuda::max(values, cv::Scalar(0), values, stream_);
        cv::cuda::min(values, cv::Scalar(1), values, stream_);
    }

    void displace(const GpuMat& source, const GpuMat& by_x, const GpuMat& by_y, GpuMat result) override {
        cv::cuda::remap(source, result, by_x, by_y, cv::INTER_LINEAR | cv::WARP_RELATIVE_MAP, cv::BORDER_REFLECT_101,
                        {}, stream_);
    }

private:
    cv::cuda::Stream stream_;
};

}  // namespace

bool has_queues() { return true; }

std::unique_ptr<Queue> queue_on(void* stream) { return std::make_unique<CudaQueue>(stream); }

#else

bool has_queues() { return false; }

std::unique_ptr<Queue> queue_on(void*) { throw std::logic_error("this build lacks OpenCV's cuda modules"); }

#endif

}  // namespace unshimmer::degrade
