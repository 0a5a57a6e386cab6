#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <opencv2/core/cuda.hpp>

#include "lib/network/run/backend.hpp"

namespace unshimmer::test {

/// Why no network can run on a GPU here, or null if one can.
inline const char* why_no_gpu() {
    if (!network::built_with_cuda()) return "this build's OpenCV has no CUDA";
    return cv::cuda::getCudaEnabledDeviceCount() > 0 ? nullptr : "this machine has no GPU";
}

/// A test that runs on each back end, and is skipped for those that the machine or the build lacks.
class OnEachBackend : public testing::TestWithParam<network::Backend> {
protected:
    void SetUp() override {
        if (GetParam().on_gpu()) {
            if (why_no_gpu()) GTEST_SKIP() << why_no_gpu();
        } else if (std::ranges::count(network::available_backends(), GetParam()) == 0) {
            GTEST_SKIP() << "not on this processor, or not in this build";
        }
    }

    /// 1e-3 in fp32, and 2 % of the output's range in 16 bits.
    static double tolerance(double range) { return GetParam().has_16_bits() ? 0.02 * range : 1e-3; }
};

inline auto all_backends() {
    using network::Backend;
    return testing::Values(Backend::cuda_fp16, Backend::cuda_fp32, Backend::openvino_bf16, Backend::openvino_fp32,
                           Backend::opencv);
}

inline std::string backend_name(const testing::TestParamInfo<network::Backend>& info) {
    return std::array{
        "cuda_fp16", "cuda_fp32", "openvino_bf16", "openvino_int8", "openvino_fp32", "opencv"}[info.param.kind];
}

}  // namespace unshimmer::test

namespace unshimmer::network {

// NOLINTNEXTLINE(readability-identifier-naming)
inline void PrintTo(const Backend& backend, std::ostream* out) { *out << to_string(backend); }

}  // namespace unshimmer::network
