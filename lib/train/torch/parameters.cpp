#include "lib/train/torch/parameters.hpp"

#include <algorithm>

namespace unshimmer::train {

namespace {

/// A wide weight's rows and columns as a matrix, or else zeros.
std::pair<std::int64_t, std::int64_t> matrix_of(const std::pair<std::string, network::Shape>& tensor) {
    constexpr int least_side = 16;
    const auto& [name, shape] = tensor;
    if (!name.ends_with("weight") || shape.size() < 2 || std::min(shape[0], shape[1]) < least_side) return {};
    return {shape[0], network::count_of(shape) / shape[0]};
}

}  // namespace

Parameters::Parameters(const network::Weights& weights, at::Device device, Use use) {
    std::int64_t count = 0;
    for (const auto& [name, tensor] : weights.tensors) {
        layout_.emplace_back(name, tensor.shape());
        count += std::ssize(tensor.values());
    }
    std::ranges::stable_sort(layout_, std::greater(), matrix_of);
    for (const auto& tensor : layout_) {
        const auto [rows, columns] = matrix_of(tensor);
        if (rows == 0) break;
        if (stacks_.empty() || stacks_.back().rows != rows || stacks_.back().columns != columns) {
            stacks_.push_back({0, rows, columns});
        }
        ++stacks_.back().count;
    }
    flat_ = at::empty({count}, device);
    make_views(use);
    load(weights);
}

void Parameters::make_views(Use use) {
    for (std::int64_t start = 0; const auto& [name, shape] : layout_) {
        const at::Tensor values = flat_.narrow(0, start, network::count_of(shape));
        const at::Tensor view = shape.size() == 4
                                    ? values.view({shape[0], shape[2], shape[3], shape[1]}).permute({0, 3, 1, 2})
                                    : values.view(std::vector<std::int64_t>(shape.begin(), shape.end()));
        tensors_[name] = view.detach().requires_grad_(use == Use::learned);
        start += values.numel();
    }
}

Parameters Parameters::over(at::Tensor flat) const {
    Parameters others;
    others.layout_ = layout_;
    others.stacks_ = stacks_;
    others.flat_ = std::move(flat);
    others.make_views(Use::kept);
    return others;
}

Parameters Parameters::clone() const { return over(flat_.clone()); }
Parameters Parameters::zeros() const { return over(at::zeros_like(flat_)); }

at::Tensor Parameters::gradient(const at::Tensor& loss) const {
    std::vector<at::Tensor> leaves;
    leaves.reserve(layout_.size());
    for (const auto& [name, shape] : layout_) leaves.push_back(tensors_.at(name));
    std::vector<at::Tensor> parts = torch::autograd::grad({loss}, leaves, {}, {}, false, /*allow_unused=*/true);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (!parts[i].defined()) parts[i] = at::zeros_like(leaves[i]);
        parts[i] = (parts[i].dim() == 4 ? parts[i].permute({0, 2, 3, 1}) : parts[i]).reshape(-1);
    }
    return at::cat(parts);
}

void Parameters::save(network::Weights& weights, const std::string& prefix) const {
    const Parameters on_host = over(flat_.cpu());
    for (const auto& [name, tensor] : on_host.tensors_) weights.tensors[prefix + name] = from_torch(tensor);
}

void Parameters::load(const network::Weights& weights, const std::string& prefix) const {
    for (const auto& [name, shape] : layout_) {
        tensors_.at(name).detach().copy_(to_torch(fitting(weights, prefix + name, shape)));
    }
}

}  // namespace unshimmer::train
