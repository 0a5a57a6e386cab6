#pragma once

#include <filesystem>

#include "lib/network/weights.hpp"

namespace unshimmer::recognise {

/// Reads dlib's serialised ResNet as the tensors that `dlib_graph` names. This knows that one network's layers, and
/// not dlib's format in general. A damaged file is refused by name.
network::Weights read_dlib(const std::filesystem::path& path);

}  // namespace unshimmer::recognise
