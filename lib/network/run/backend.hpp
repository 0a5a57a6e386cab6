#pragma once

#include <compare>
#include <optional>
#include <string_view>
#include <vector>

namespace unshimmer::network {

struct Gpu {
    int index = 0;    ///< as CUDA counts them
    int streams = 1;  ///< how many passes, of all networks together, may be under way at once

    auto operator<=>(const Gpu&) const = default;
};

/// One of the ways to run a network.
struct Backend {
    /// From the most preferred to the most widely usable. `openvino_int8` is fp32 for weights that have no ranges.
    enum Kind { cuda_fp16, cuda_fp32, openvino_bf16, openvino_int8, openvino_fp32, opencv };

    Backend(Kind kind = opencv, Gpu gpu = {}) : kind(kind), gpu(gpu) {}

    bool on_gpu() const { return kind <= cuda_fp32; }
    bool is_openvino() const { return !on_gpu() && kind != opencv; }
    bool has_16_bits() const { return kind == cuda_fp16 || kind == openvino_bf16; }
    auto operator<=>(const Backend&) const = default;

    Kind kind;
    Gpu gpu;
};

std::string_view to_string(Backend backend);

/// Whether this build's OpenCV has its CUDA back end. It says nothing of the machine.
bool built_with_cuda();

/// Those that this processor can use, the preferred one first. `Backend::opencv` is always the last.
std::vector<Backend> available_backends();

/// The back end for "auto", "bf16", "int8", "fp32" or "portable". Throws if there is none such on the GPU, or with no
/// GPU given, on the processor.
Backend backend_for(std::string_view precision, std::optional<Gpu> gpu = std::nullopt);

}  // namespace unshimmer::network
