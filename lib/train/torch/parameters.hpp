#pragma once

#include "lib/train/torch/tensors.hpp"

namespace unshimmer::train {

/// A network's tensors as views of one flat buffer, so that an optimiser or an average treats them all in a few passes.
/// Filters lie channels last. Copies share the buffer.
class Parameters {
public:
    /// Wide weight matrices of one shape, which lie one after another. They all come before the other tensors.
    struct Stack {
        std::int64_t count, rows, columns;
    };

    enum class Use { learned, kept };

    Parameters(const network::Weights& weights, at::Device device, Use use);

    /// Others of the same shapes, which are `kept`.
    Parameters clone() const;
    Parameters zeros() const;

    const Tensors& tensors() const { return tensors_; }
    const at::Tensor& flat() const { return flat_; }
    const std::vector<Stack>& stacks() const { return stacks_; }

    /// The gradient of a loss, laid out as `flat`. It is 0 for a tensor that the loss does not depend on.
    at::Tensor gradient(const at::Tensor& loss) const;

    /// These put `prefix` before each name. Loading throws if a tensor is missing or has another shape.
    void save(network::Weights& weights, const std::string& prefix = "") const;
    void load(const network::Weights& weights, const std::string& prefix = "") const;

private:
    Parameters() = default;
    Parameters over(at::Tensor flat) const;
    void make_views(Use use);

    std::vector<std::pair<std::string, network::Shape>> layout_;
    std::vector<Stack> stacks_;
    at::Tensor flat_;
    Tensors tensors_;
};

}  // namespace unshimmer::train
