#include "lib/network/run/backend.hpp"

#include <fmt/format.h>

#include <array>
#include <stdexcept>

namespace unshimmer::network {

namespace {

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
    if (precision == "bf16" && !has_bf16)
        throw std::runtime_error("precision: this processor has no bf16; use auto or fp32");
    return backends[precision == "fp32" && has_bf16 ? 1 : 0];
}

}  // namespace

std::string_view to_string(Backend backend) {
    constexpr std::array names{"CUDA in fp16", "CUDA in fp32", "OpenVINO in bf16", "OpenVINO in fp32",
                               "OpenCV in fp32"};
    return names.at(backend.kind);
}

bool built_with_cuda() { return UNSHIMMER_DNN_HAS_CUDA; }

std::vector<Backend> available_backends() {
    std::vector<Backend> backends;
    if (__builtin_cpu_supports("avx512bf16")) backends.emplace_back(Backend::openvino_bf16);
    if (__builtin_cpu_supports("avx2")) backends.emplace_back(Backend::openvino_fp32);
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

}  // namespace unshimmer::network
