#include "lib/network/run/dnn_core.hpp"

#include <fmt/format.h>

#include <memory>
#include <stdexcept>

#include "lib/network/run/openvino_c.hpp"

// cv::dnn has no way to set OpenVINO's properties. These declarations reach the core that it compiles with, and wrap
// that as OpenVINO's C API does; backend tests fail if a release changes what they rest on.
// NOLINTBEGIN(readability-identifier-naming)
namespace ov {
class Core;
}
namespace cv::dnn {
ov::Core& getCore(const std::string& device);
}
struct ov_core {
    std::shared_ptr<ov::Core> object;
};
// NOLINTEND(readability-identifier-naming)

namespace unshimmer::network {

namespace {

ov_core borrowed_core() { return {{std::shared_ptr<void>(), &cv::dnn::getCore("CPU")}}; }

}  // namespace

DnnCoreProperty::DnnCoreProperty(const char* name, const char* value) : name_(name) {
    const ov_core core = borrowed_core();
    char* before = nullptr;
    ov_core_get_property(&core, "CPU", name, &before);
    const std::unique_ptr<const char, void (*)(const char*)> owner(before, ov_free);
    if (!before || ov_core_set_property(&core, "CPU", name, value, nullptr) != 0) {
        throw std::runtime_error(fmt::format("OpenVINO refused {}={}; use --precision portable", name, value));
    }
    before_ = before;
}

DnnCoreProperty::~DnnCoreProperty() {
    const ov_core core = borrowed_core();
    ov_core_set_property(&core, "CPU", name_, before_.c_str(), nullptr);
}

}  // namespace unshimmer::network
