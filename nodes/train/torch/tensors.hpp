#pragma once

#include "nodes/network/tensor.hpp"
#include "nodes/train/torch/aten.hpp"

namespace unshimmer::train {

/// A copy on the host, in fp32.
at::Tensor to_torch(const network::Tensor& tensor);
network::Tensor from_torch(const at::Tensor& tensor);

}  // namespace unshimmer::train
