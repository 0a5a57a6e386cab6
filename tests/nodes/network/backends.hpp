#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "nodes/network/backend.hpp"

namespace unshimmer::test {

/// A test that runs on each back end, and is skipped for those that the processor lacks.
class OnEachBackend : public testing::TestWithParam<network::Backend> {
protected:
    void SetUp() override {
        if (std::ranges::count(network::available_backends(), GetParam()) == 0) GTEST_SKIP() << "not on this processor";
    }

    /// 1e-3 in fp32, and 2 % of the output's range in bf16.
    static double tolerance(double range) {
        return GetParam() == network::Backend::openvino_bf16 ? 0.02 * range : 1e-3;
    }
};

inline auto all_backends() {
    return testing::Values(network::Backend::openvino_bf16, network::Backend::openvino_fp32, network::Backend::opencv);
}

inline std::string backend_name(const testing::TestParamInfo<network::Backend>& info) {
    return std::array{"openvino_bf16", "openvino_fp32", "opencv"}[static_cast<int>(info.param)];
}

}  // namespace unshimmer::test
