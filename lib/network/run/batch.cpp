#include "lib/network/run/batch.hpp"

#include <algorithm>

namespace unshimmer::network {

std::vector<Shape> shapes_of(const std::vector<Tensor>& tensors) {
    std::vector<Shape> shapes(tensors.size());
    std::ranges::transform(tensors, shapes.begin(), &Tensor::shape);
    return shapes;
}

Tensor stacked(const std::vector<Tensor>& parts) {
    if (parts.size() == 1) return parts[0];
    Shape shape = parts.at(0).shape();
    shape.at(0) *= static_cast<int>(parts.size());
    Tensor stack(shape);
    auto end = stack.values().begin();
    for (const Tensor& part : parts) {
        CV_Assert(part.shape() == parts[0].shape());
        end = std::ranges::copy(part.values(), end).out;
    }
    return stack;
}

Tensor part_of(const Tensor& stack, int index, int count) {
    if (count == 1) return stack;
    Shape shape = stack.shape();
    CV_Assert(shape.at(0) % count == 0 && index < count);
    shape[0] /= count;
    return {shape, stack.values().subspan(index * count_of(shape), count_of(shape))};
}

}  // namespace unshimmer::network
