#pragma once

#include <functional>
#include <string_view>
#include <vector>

namespace unshimmer::network {

/// The ways in which cv::dnn can run a network, from the fastest to the most widely usable.
enum class Backend { openvino_bf16, openvino_fp32, opencv };

std::string_view to_string(Backend backend);

/// Those that this processor and this OpenCV can use, fastest first. `Backend::opencv` is always the last.
std::vector<Backend> available_backends();

/// The help of every node's `precision` parameter.
inline constexpr auto precision_help =
    "arithmetic of the network: auto is bf16 where the processor has it and otherwise fp32; portable is fp32 on "
    "OpenCV's own, slower back end";

/// The back end for "auto", "bf16", "fp32" or "portable". Throws for "bf16" on a processor that lacks it.
Backend backend_for(std::string_view precision);

/// Calls `first_pass` with cv::dnn's id for the back end. It must run a new Net once, which is when cv::dnn compiles
/// it. That Net then keeps the back end's precision, works on whichever thread calls it, and pins none to a core.
void compile_for(Backend backend, const std::function<void(int dnn_backend)>& first_pass);

}  // namespace unshimmer::network
