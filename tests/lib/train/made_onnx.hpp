#pragma once

#include <string>

namespace unshimmer::test {

/// The bytes of an ONNX recogniser in MobileFaceNet's manner, for one 32 px face, with `activation` near its end.
std::string made_recogniser(const std::string& activation = "Relu");

}  // namespace unshimmer::test
