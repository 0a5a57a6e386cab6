#include "nodes/network/backend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <opencv2/dnn/dnn.hpp>
#include <stdexcept>

// cv::dnn has no way to set OpenVINO's properties, and OpenVINO's headers are not packaged. These three declarations
// reach the core that cv::dnn compiles with; backend tests fail if a release changes what they rest on.
namespace ov {
class Core;
}
namespace cv::dnn {
ov::Core& getCore(const std::string& device);  // NOLINT(readability-identifier-naming)
}
extern "C" int ov_core_set_property(const std::shared_ptr<ov::Core>* core, const char* device, ...);

namespace unshimmer::network {

namespace {

void set_openvino_property(const char* name, const char* value) {
    const std::shared_ptr<ov::Core> borrowed(std::shared_ptr<void>(), &cv::dnn::getCore("CPU"));
    if (ov_core_set_property(&borrowed, "CPU", name, value, nullptr) != 0) {
        throw std::runtime_error(fmt::format("OpenVINO refused {}={}; use --precision portable", name, value));
    }
}

}  // namespace

std::string_view to_string(Backend backend) {
    if (backend == Backend::opencv) return "OpenCV in fp32";
    return backend == Backend::openvino_bf16 ? "OpenVINO in bf16" : "OpenVINO in fp32";
}

std::vector<Backend> available_backends() {
    // cv::dnn::getAvailableBackends would also load OpenVINO's GPU and NPU plugins, which slows every start.
    std::vector<Backend> backends;
    if (__builtin_cpu_supports("avx512bf16")) backends.push_back(Backend::openvino_bf16);
    if (__builtin_cpu_supports("avx2")) backends.push_back(Backend::openvino_fp32);
    backends.push_back(Backend::opencv);
    return backends;
}

Backend backend_for(std::string_view precision) {
    const std::vector<Backend> backends = available_backends();
    const bool has_bf16 = backends.front() == Backend::openvino_bf16;
    if (precision == "auto" || (precision == "bf16" && has_bf16)) return backends.front();
    if (precision == "fp32") return backends[has_bf16 ? 1 : 0];
    if (precision == "portable") return Backend::opencv;
    if (precision == "bf16") throw std::runtime_error("precision: this processor has no bf16; use auto or fp32");
    throw std::invalid_argument(fmt::format("precision: `{}` is not one of auto, bf16, fp32, portable", precision));
}

void compile_for(Backend backend, const std::function<void(int)>& first_pass) {
    // OpenCV's thread count and OpenVINO's properties belong to the process, so this lock does too. That is why this
    // library is a shared one.
    static std::mutex compiling;
    const std::lock_guard lock(compiling);
    if (cv::getNumThreads() != 1) cv::setNumThreads(1);
    if (backend != Backend::opencv) {
        set_openvino_property("ENABLE_CPU_PINNING", "NO");
        set_openvino_property("INFERENCE_PRECISION_HINT", backend == Backend::openvino_bf16 ? "bf16" : "f32");
    }
    first_pass(backend == Backend::opencv ? cv::dnn::DNN_BACKEND_OPENCV : cv::dnn::DNN_BACKEND_INFERENCE_ENGINE);
}

}  // namespace unshimmer::network
