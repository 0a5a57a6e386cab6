#pragma once

#include <string>
#include <string_view>

#include "lib/network/tensor.hpp"

/// One tensor, by its name, from a file that Python wrote. These readers are only for downloads whose hash is known.
namespace unshimmer::network {

/// From NumPy's .npz: a vector, or a square matrix of doubles that is symmetric or in row-major order.
Tensor npz_tensor(std::string_view file, const std::string& name);

/// From a state dictionary that PyTorch saved before version 1.6: floats, as a vector.
Tensor pth_tensor(std::string_view file, const std::string& name);

}  // namespace unshimmer::network
