#pragma once

#include <unshimmer/opencv.hpp>

#include "plugins/harness.hpp"
#include "tests/support/files.hpp"

namespace unshimmer::test {

inline plugins::Harness face_node(const std::string& name, std::initializer_list<Field> params = {}) {
    return {plugin_file("face"), name, params};
}

}  // namespace unshimmer::test
