#pragma once

namespace unshimmer::network {

/// Sets a property of the OpenVINO core that cv::dnn compiles with. Only a build whose OpenCV has OpenVINO defines it.
void set_openvino_property(const char* name, const char* value);

}  // namespace unshimmer::network
