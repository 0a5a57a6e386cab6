// A device on the CUDA runtime. It uses the GPU's primary context, as every other copy of the runtime in the process
// does, so a plugin that has its own can use our streams and memory.

#include "device/cuda.hpp"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <stdexcept>

#include "device/device.hpp"

namespace unshimmer::device {
namespace {

void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    cudaGetLastError();  // so that it is not taken for a later kernel's
    throw std::runtime_error(fmt::format("CUDA failed: {} ({})", cudaGetErrorString(status), cudaGetErrorName(status)));
}

/// False for the one failure that is expected, and throws for any other.
bool succeeded(cudaError_t status, cudaError_t expected) {
    if (status != expected) check(status);
    if (status != cudaSuccess) cudaGetLastError();
    return status == cudaSuccess;
}

std::string version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

/// A thread may have another GPU current, or none, and then a call to the runtime would start a context on GPU 0. So
/// every function here begins with this.
void use_gpu(int gpu) { check(cudaSetDevice(gpu)); }

class CudaEvent : public Event {
public:
    // A thread that waits for it sleeps, and does not spin.
    CudaEvent(int gpu, bool timed) : gpu_(gpu) {
        use_gpu(gpu_);
        check(cudaEventCreateWithFlags(&handle_, cudaEventBlockingSync | (timed ? 0U : cudaEventDisableTiming)));
    }
    ~CudaEvent() override {
        if (cudaSetDevice(gpu_) == cudaSuccess) cudaEventDestroy(handle_);
    }
    CudaEvent(const CudaEvent&) = delete;
    CudaEvent& operator=(const CudaEvent&) = delete;

    static cudaEvent_t of(const Event& event) { return static_cast<const CudaEvent&>(event).handle_; }

    bool has_passed(Wait /*why*/) const override {
        use_gpu(gpu_);
        return succeeded(cudaEventQuery(handle_), cudaErrorNotReady);
    }

    void wait(Wait /*why*/) const override {
        use_gpu(gpu_);
        check(cudaEventSynchronize(handle_));
    }

    std::chrono::nanoseconds since(const Event& earlier) const override {
        use_gpu(gpu_);
        float ms = 0;
        check(cudaEventElapsedTime(&ms, of(earlier), handle_));
        return std::chrono::round<std::chrono::nanoseconds>(std::chrono::duration<double, std::milli>(ms));
    }

private:
    int gpu_;
    cudaEvent_t handle_ = nullptr;
};

class CudaStream : public Stream {
public:
    // It does not wait for the default stream, which libraries use.
    explicit CudaStream(int gpu) : gpu_(gpu) {
        use_gpu(gpu_);
        check(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking));
    }
    ~CudaStream() override {
        if (cudaSetDevice(gpu_) == cudaSuccess) cudaStreamDestroy(handle_);
    }
    CudaStream(const CudaStream&) = delete;
    CudaStream& operator=(const CudaStream&) = delete;

    void* handle() override { return handle_; }

    void upload(void* to, const void* from, std::size_t bytes) override {
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, current()));
    }

    void download(void* to, const void* from, std::size_t bytes) override {
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, current()));
    }

    Fence record(bool timed) override try {
        auto event = std::make_shared<CudaEvent>(gpu_, timed);
        check(cudaEventRecord(CudaEvent::of(*event), handle_));
        return event;
    } catch (...) {
        cudaStreamSynchronize(handle_);  // with no fence, its memory will be taken for idle
        throw;
    }

    void follow(const Event& event, Wait /*why*/) override {
        check(cudaStreamWaitEvent(current(), CudaEvent::of(event), cudaEventWaitDefault));
    }

private:
    cudaStream_t current() {
        use_gpu(gpu_);
        return handle_;
    }

    int gpu_;
    cudaStream_t handle_ = nullptr;
};

class CudaDevice : public Device {
public:
    explicit CudaDevice(Gpu gpu) : gpu_(std::move(gpu)) {}

    int index() const override { return gpu_.index; }
    std::string name() const override { return fmt::format("cuda:{} ({})", gpu_.index, gpu_.name); }
    void make_current() override { use_gpu(gpu_.index); }
    std::unique_ptr<Stream> make_stream() override { return std::make_unique<CudaStream>(gpu_.index); }

    Allocation allocate(Space space, std::size_t bytes) override {
        make_current();
        void* data = nullptr;
        const cudaError_t status = space == Space::device ? cudaMalloc(&data, bytes) : cudaMallocHost(&data, bytes);
        if (!succeeded(status, cudaErrorMemoryAllocation)) return nullptr;
        return {data, [space, gpu = gpu_.index](void* freed) {
                    cudaSetDevice(gpu);
                    space == Space::device ? cudaFree(freed) : cudaFreeHost(freed);
                }};
    }

private:
    Gpu gpu_;
};

std::string why_no_gpu(cudaError_t status) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0 || status == cudaErrorStubLibrary)
        return "this machine has no NVIDIA driver; install one, or use the CPU";
    if (status == cudaErrorInsufficientDriver) {
        return fmt::format("the NVIDIA driver is for CUDA {}, and this build needs {}; install a later one",
                           version_text(driver), cuda_version());
    }
    if (status == cudaErrorNoDevice || status == cudaSuccess) {
        return "the NVIDIA driver finds no GPU; see `nvidia-smi` and CUDA_VISIBLE_DEVICES";
    }
    return fmt::format("the NVIDIA driver does not work: {}; see `nvidia-smi`", cudaGetErrorString(status));
}

}  // namespace

std::string cuda_version() { return version_text(CUDART_VERSION); }

Gpus find_gpus() {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status != cudaSuccess || count == 0) return {{}, why_no_gpu(status)};
    Gpus gpus;
    for (int index = 0; index < count; ++index) {
        cudaDeviceProp gpu{};
        check(cudaGetDeviceProperties(&gpu, index));
        gpus.found.push_back({index, gpu.name, gpu.totalGlobalMem, gpu.major, gpu.minor});
    }
    return gpus;
}

std::shared_ptr<Device> open_gpu(int index) { return std::make_shared<CudaDevice>(require_gpu(index)); }

}  // namespace unshimmer::device
