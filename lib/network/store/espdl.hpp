#pragma once

#include <string>
#include <string_view>

namespace unshimmer::network {

/// The bytes of an ONNX file, in floats, for a convolutional network in the format of Espressif's esp-dl. The file's
/// offsets are trusted, so give it only one whose hash is known. Galleries rest on the result's hash: keep every byte.
std::string espdl_to_onnx(std::string_view file);

}  // namespace unshimmer::network
