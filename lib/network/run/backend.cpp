#include "lib/network/run/backend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace unshimmer::network {

namespace {

Backend on_gpu(std::string_view precision, Gpu gpu) {
    if (!built_with_cuda()) {
        throw std::runtime_error("this build's OpenCV has no CUDA, so its networks cannot use a GPU; use `make cuda`");
    }
    if (precision == "bf16" || precision == "int8")
        throw std::runtime_error(fmt::format("precision: networks on a GPU have no {}; use auto or fp32", precision));
    return {precision == "auto" ? Backend::cuda_fp16 : Backend::cuda_fp32, gpu};
}

Backend on_processor(std::string_view precision) {
    const std::vector<Backend> backends = available_backends();
    if (precision == "auto") return backends.front();
    const Backend asked = precision == "bf16"   ? Backend::openvino_bf16
                          : precision == "int8" ? Backend::openvino_int8
                                                : Backend::openvino_fp32;
    if (std::ranges::count(backends, asked) > 0) return asked;
    if (precision == "fp32") return Backend::opencv;
    throw std::runtime_error(fmt::format("precision: this processor has no {}; use auto or fp32", precision));
}

}  // namespace

std::string_view to_string(Backend backend) {
    constexpr std::array names{"CUDA in fp16",     "CUDA in fp32",  "OpenVINO in bf16", "OpenVINO in int8 or fp32",
                               "OpenVINO in fp32", "OpenCV in fp32"};
    return names.at(backend.kind);
}

bool built_with_cuda() { return UNSHIMMER_DNN_HAS_CUDA; }

std::vector<Backend> available_backends() {
    std::vector<Backend> backends;
    if (__builtin_cpu_supports("avx512bf16")) backends.emplace_back(Backend::openvino_bf16);
    if (__builtin_cpu_supports("avx2"))
        backends.insert(backends.end(), {Backend::openvino_int8, Backend::openvino_fp32});
    backends.emplace_back(Backend::opencv);
    return backends;
}

Backend backend_for(std::string_view precision, std::optional<Gpu> gpu) {
    if (precision == "portable") return Backend::opencv;
    if (precision != "auto" && precision != "bf16" && precision != "int8" && precision != "fp32") {
        throw std::invalid_argument(
            fmt::format("precision: `{}` is not one of auto, bf16, int8, fp32, portable", precision));
    }
    return gpu ? on_gpu(precision, *gpu) : on_processor(precision);
}

}  // namespace unshimmer::network
