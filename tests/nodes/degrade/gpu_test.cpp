#include "lib/degrade/device/queue.hpp"
#include "tests/nodes/degrade/device_checks.hpp"

namespace unshimmer::degrade {
namespace {

std::string why_no_gpu() { return has_queues() ? device::find_gpus().why_none : "this build's OpenCV has no CUDA"; }

constexpr Subject gpu{why_no_gpu, device::open_gpu};
INSTANTIATE_TEST_SUITE_P(OnAGpu, DegradeChecks, testing::Values(gpu));

TEST(DegradeOnAGpu, BothNodesGiveTheHostsFramesAtFullSize) {
    if (const std::string why = why_no_gpu(); !why.empty()) GTEST_SKIP() << why;
    compare_at_full_size(gpu, "turbulence", 48);
    compare_at_full_size(gpu, "elastic-degrade", 200);
}

}  // namespace
}  // namespace unshimmer::degrade
