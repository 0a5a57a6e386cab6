#include "lib/train/torch/hardware.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <malloc.h>

#include <opencv2/core/utility.hpp>

#include "lib/network/run/backend.hpp"
#include "lib/network/run/device_name.hpp"

namespace unshimmer::train {

namespace {

bool processor_has_bf16() { return network::backend_for("auto").has_16_bits(); }

at::Device device_named(const std::string& name) {
    const int gpus = at::hasCUDA() ? at::detail::getCUDAHooks().deviceCount() : 0;
    if (name == "cpu" || (name == "auto" && gpus == 0)) return at::kCPU;
    const std::optional<int> index = name == "auto" ? 0 : network::gpu_named(name);
    if (!index) throw std::invalid_argument(fmt::format("device: `{}` is not auto, cpu, cuda or cuda:N", name));
    if (*index < gpus) return {at::kCUDA, static_cast<at::DeviceIndex>(*index)};
    throw std::runtime_error(fmt::format(
        "device: there is no `{}`, as libtorch finds {} GPUs; for one with CUDA, build by `make LIBTORCH=DIR`", name,
        gpus));
}

}  // namespace

Hardware Hardware::named(const std::string& device, const std::string& precision) {
    const at::Device found = device_named(device);
    // OpenCV's BLAS is loaded first and takes MKL's place, and its `cblas_sgemm_batch` crashes (OpenBLAS 0.3.34).
    if (found.is_cpu() && at::hasMKL() && dlsym(RTLD_DEFAULT, "openblas_get_config")) {
        throw std::runtime_error(
            "device: this libtorch cannot train on the processor, as its MKL clashes with OpenCV's OpenBLAS; use "
            "`cuda`, or build with the environment's libtorch, by `make LIBTORCH=`");
    }
    const bool bf16 = precision == "auto" ? found.is_cuda() || processor_has_bf16() : precision == "bf16";
    return {found, bf16 ? at::kBFloat16 : at::kFloat};
}

at::Tensor Hardware::upload(const at::Tensor& tensor) const {
    return device.is_cpu() ? tensor : tensor.pin_memory().to(device, tensor.scalar_type(), /*non_blocking=*/true);
}

at::Generator Hardware::generator(std::uint64_t seed) const {
    at::Generator random = at::globalContext().defaultGenerator(device).clone();
    random.set_current_seed(seed);
    return random;
}

std::string Hardware::description() const {
    return fmt::format("{}, {}", device.str(), precision == at::kBFloat16 ? "bf16" : "fp32");
}

void prepare_process(int threads) {
    at::set_num_threads(threads > 0 ? threads : cv::getNumberOfCPUs());
    at::globalContext().setBenchmarkCuDNN(true);
#ifdef __GLIBC__
    // Each step frees what the next one needs. Given back to the kernel, it would fault in again page by page.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    mallopt(M_TOP_PAD, 128 << 20);
#endif
}

ComputingThread::ComputingThread() {
    at::init_num_threads();
    at::globalContext().setFlushDenormal(true);
}

ComputingThread::~ComputingThread() { at::globalContext().setFlushDenormal(false); }

}  // namespace unshimmer::train
