#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace unshimmer::files {

/// The bytes of a NumPy .npy file that holds `values` as a float32 array of this shape, in row-major order.
std::string to_npy(std::span<const float> values, const std::vector<std::size_t>& shape);

}  // namespace unshimmer::files
