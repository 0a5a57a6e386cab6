#include "nodes/train/torch/tensors.hpp"

namespace unshimmer::train {

at::Tensor to_torch(const network::Tensor& tensor) {
    const at::Tensor copy = at::empty(std::vector<std::int64_t>(tensor.shape().begin(), tensor.shape().end()));
    std::ranges::copy(tensor.values(), copy.data_ptr<float>());
    return copy;
}

network::Tensor from_torch(const at::Tensor& tensor) {
    const at::Tensor plain = tensor.detach().to(at::kCPU, at::kFloat).contiguous();
    return {network::Shape(plain.sizes().begin(), plain.sizes().end()),
            std::span(plain.const_data_ptr<float>(), static_cast<std::size_t>(plain.numel()))};
}

}  // namespace unshimmer::train
