#include "lib/network/run/openvino.hpp"

#include <fmt/format.h>

#include <memory>
#include <stdexcept>
#include <string>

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

void set_openvino_property(const char* name, const char* value) {
    const std::shared_ptr<ov::Core> borrowed(std::shared_ptr<void>(), &cv::dnn::getCore("CPU"));
    if (ov_core_set_property(&borrowed, "CPU", name, value, nullptr) != 0) {
        throw std::runtime_error(fmt::format("OpenVINO refused {}={}; use --precision portable", name, value));
    }
}

}  // namespace unshimmer::network
