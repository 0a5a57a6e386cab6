// The device's code without a GPU. The kernels themselves run on the test device's threads, late and in poisoned
// memory, and each call to cv::cuda is replaced by what its source does.

#include <opencv2/core.hpp>

#include "lib/degrade/device/queue.hpp"
#include "tests/device/test_device.hpp"
#include "tests/nodes/degrade/device_checks.hpp"

namespace unshimmer::degrade {
namespace {

cv::Mat view(const cv::cuda::GpuMat& matrix) { return {matrix.size(), matrix.type(), matrix.data}; }

kernels::Floats floats(const cv::cuda::GpuMat& matrix) {
    return {view(matrix).ptr<float>(), matrix.rows, matrix.cols, matrix.channels()};
}

/// In whole blocks of threads, as on a GPU.
void fill(const auto& kernel, const kernels::Floats& result) {
    const auto values = static_cast<std::size_t>(result.rows) * result.columns * result.channels;
    for (std::size_t place = 0; place < cv::alignSize(values, 256); ++place) kernels::fill_one(kernel, result, place);
}

class SimulatedQueue : public Queue {
public:
    explicit SimulatedQueue(void* stream) : stream_(stream) {}

    void run(const kernels::Kernel& kernel, const kernels::Floats& result) override {
        later([=] { std::visit([&](const auto& function) { fill(function, result); }, kernel); });
    }

    void convert(const GpuMat& source, double scale, GpuMat result) override {
        later([=] { view(source).convertTo(view(result), result.depth(), scale); });
    }

    void add_clamped(const GpuMat& a, const GpuMat& b, GpuMat result) override {
        later([=] { cv::min(cv::max(view(a).reshape(1) + view(b).reshape(1), 0), 1, view(result).reshape(1)); });
    }

    void displace(const GpuMat& source, const GpuMat& by_x, const GpuMat& by_y, GpuMat result) override {
        const auto bilinear = [from = floats(source), dx = floats(by_x), dy = floats(by_y)](int y, int x, int channel) {
            const int left = cvFloor(dx(y, x)), top = cvFloor(dy(y, x));
            const auto in_row = [&](int row) {
                return std::lerp(from.mirrored(row, x + left, channel), from.mirrored(row, x + left + 1, channel),
                                 dx(y, x) - left);
            };
            return std::lerp(in_row(y + top), in_row(y + top + 1), dy(y, x) - top);
        };
        later([=] { fill(bilinear, floats(result)); });
    }

private:
    void later(std::function<void()> work) { test::queue_on_test_device(stream_, std::move(work)); }

    void* stream_;
};

INSTANTIATE_TEST_SUITE_P(OnTheTestDevice, DegradeChecks,
                         testing::Values(Subject{[] { return std::string(); },
                                                 [](int) { return test::make_test_device(1); }}));

}  // namespace

bool has_queues() { return true; }

std::unique_ptr<Queue> queue_on(void* stream) { return std::make_unique<SimulatedQueue>(stream); }

}  // namespace unshimmer::degrade
