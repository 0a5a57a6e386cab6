#include "lib/network/run/backend.hpp"

#include <fmt/format.h>

#include <array>
#include <mutex>
#include <opencv2/dnn/dnn.hpp>
#include <stdexcept>

#include "lib/network/run/dnn_core.hpp"

namespace unshimmer::network {

namespace {

constexpr bool has_openvino = UNSHIMMER_DNN_HAS_OPENVINO;

Backend on_gpu(std::string_view precision, Gpu gpu) {
    if (!built_with_cuda()) {
        throw std::runtime_error("this build's OpenCV has no CUDA, so its networks cannot use a GPU; use `make cuda`");
    }
    if (precision == "bf16") throw std::runtime_error("precision: networks on a GPU have no bf16; use auto or fp32");
    return {precision == "auto" ? Backend::cuda_fp16 : Backend::cuda_fp32, gpu};
}

Backend on_processor(std::string_view precision) {
    const std::vector<Backend> backends = available_backends();
    const bool has_bf16 = backends.front() == Backend::openvino_bf16;
    if (precision == "bf16" && !has_bf16) {
        throw std::runtime_error(
            fmt::format("precision: this {} has no bf16; use auto or fp32", has_openvino ? "processor" : "build"));
    }
    return backends[precision == "fp32" && has_bf16 ? 1 : 0];
}

}  // namespace

std::string_view to_string(Backend backend) {
    constexpr std::array names{"CUDA in fp16", "CUDA in fp32", "OpenVINO in bf16", "OpenVINO in fp32",
                               "OpenCV in fp32"};
    return names.at(backend.kind);
}

bool built_with_cuda() { return UNSHIMMER_DNN_HAS_CUDA; }

std::vector<Backend> openvino_backends() {
    // cv::dnn::getAvailableBackends would also load OpenVINO's GPU and NPU plugins, which slows every start.
    std::vector<Backend> backends;
    if (__builtin_cpu_supports("avx512bf16")) backends.emplace_back(Backend::openvino_bf16);
    if (__builtin_cpu_supports("avx2")) backends.emplace_back(Backend::openvino_fp32);
    return backends;
}

std::vector<Backend> available_backends() {
    std::vector<Backend> backends = has_openvino ? openvino_backends() : std::vector<Backend>();
    backends.emplace_back(Backend::opencv);
    return backends;
}

Backend backend_for(std::string_view precision, std::optional<Gpu> gpu) {
    if (precision == "portable") return Backend::opencv;
    if (precision != "auto" && precision != "bf16" && precision != "fp32") {
        throw std::invalid_argument(fmt::format("precision: `{}` is not one of auto, bf16, fp32, portable", precision));
    }
    return gpu ? on_gpu(precision, *gpu) : on_processor(precision);
}

void compile_for(Backend backend, const std::function<void(int, int)>& first_pass) {
    using namespace cv::dnn;

    if (backend == Backend::opencv) return first_pass(DNN_BACKEND_OPENCV, DNN_TARGET_CPU);
    if (backend.on_gpu()) {
        return first_pass(DNN_BACKEND_CUDA, backend.has_16_bits() ? DNN_TARGET_CUDA_FP16 : DNN_TARGET_CUDA);
    }
    // OpenVINO's properties belong to the process, so this lock does too. That is why this library is a shared one.
    static std::mutex compiling;
    const std::lock_guard lock(compiling);
    if constexpr (has_openvino) {
        // cv::dnn asks for as many threads as the program has given OpenCV, and a sum that is split among them rounds
        // differently. With no streams, OpenVINO works on the calling thread alone.
        const DnnCoreProperty streams("NUM_STREAMS", "0");
        const DnnCoreProperty pinning("ENABLE_CPU_PINNING", "NO");
        const DnnCoreProperty precision("INFERENCE_PRECISION_HINT", backend.has_16_bits() ? "bf16" : "f32");
        first_pass(DNN_BACKEND_INFERENCE_ENGINE, DNN_TARGET_CPU);
    } else {
        throw std::runtime_error("this build's OpenCV has no OpenVINO");
    }
}

}  // namespace unshimmer::network
