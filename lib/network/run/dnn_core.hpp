#pragma once

#include <string>

namespace unshimmer::network {

/// Sets a property of the OpenVINO core that cv::dnn compiles with, for as long as it lives: a program that embeds us
/// compiles its own Nets there too. Only a build whose OpenCV has OpenVINO defines it.
class DnnCoreProperty {
public:
    DnnCoreProperty(const char* name, const char* value);
    ~DnnCoreProperty();
    DnnCoreProperty(const DnnCoreProperty&) = delete;
    DnnCoreProperty& operator=(const DnnCoreProperty&) = delete;

private:
    const char* name_;
    std::string before_;
};

}  // namespace unshimmer::network
