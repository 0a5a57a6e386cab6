#pragma once

#include <string>

#include "lib/face/detector.hpp"
#include "lib/network/run/backend.hpp"

namespace unshimmer::face {

inline constexpr auto default_detector = "detector-2";

/// The help of every node's parameter that names a detector.
inline constexpr auto detector_help =
    "the face detector: a model's name, a file of weights for ours, or a YuNet-style ONNX file";

/// The network of a detector that is named as `detector_help` says. Any number of threads may call it at once.
/// Throws, with the file and what was expected, if it is not a detector.
Scan load_scan(const std::string& model, network::Backend backend);

}  // namespace unshimmer::face
