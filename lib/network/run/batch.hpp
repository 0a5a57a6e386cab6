#pragma once

#include <vector>

#include "lib/network/tensor.hpp"

namespace unshimmer::network {

std::vector<Shape> shapes_of(const std::vector<Tensor>& tensors);

/// Tensors of one shape, one after another along the first axis.
Tensor stacked(const std::vector<Tensor>& parts);

/// A copy of one of the `count` equal parts that were stacked.
Tensor part_of(const Tensor& stack, int index, int count);

}  // namespace unshimmer::network
