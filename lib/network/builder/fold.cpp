#include "lib/network/builder/fold.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <stdexcept>

#include "lib/network/builder/rewrite.hpp"

namespace unshimmer::network {

namespace {

/// Walks a shape in row-major order, giving each place's offset in a tensor of the same rank whose axes of length 1
/// are repeated.
class Cursor {
public:
    Cursor(const Shape& walked, const Shape& tensor) : walked_(walked), place_(walked.size()), strides_(walked.size()) {
        std::size_t stride = 1;
        for (std::size_t axis = walked.size(); axis-- > 0; stride *= tensor[axis]) {
            strides_[axis] = tensor[axis] == 1 ? 0 : stride;
        }
    }

    std::size_t stride(int axis) const { return strides_[axis]; }

    std::size_t next() {
        const std::size_t current = offset_;
        for (std::size_t axis = walked_.size(); axis-- > 0;) {
            offset_ += strides_[axis];
            if (++place_[axis] < walked_[axis]) break;
            offset_ -= strides_[axis] * walked_[axis];
            place_[axis] = 0;
        }
        return current;
    }

private:
    Shape walked_, place_;
    std::vector<std::size_t> strides_;
    std::size_t offset_ = 0;
};

Tensor combined(const Term::Definition& term, auto operation) {
    const Tensor &a = term.operands[0]->value, &b = term.operands[1]->value;
    Tensor result(term.shape);
    if (a.shape() == b.shape()) {
        std::ranges::transform(a.values(), b.values(), result.values().begin(), operation);
        return result;
    }
    Cursor in_a(term.shape, a.shape()), in_b(term.shape, b.shape());
    for (float& value : result.values()) value = operation(a.values()[in_a.next()], b.values()[in_b.next()]);
    return result;
}

Tensor raised(const Tensor& x, float exponent) {
    Tensor result(x.shape());
    std::ranges::transform(x.values(), result.values().begin(), [=](float value) { return std::pow(value, exponent); });
    return result;
}

Tensor summed(const Tensor& x, const Shape& shape) {
    Tensor result(shape, 0);
    const std::span<float> totals = result.values();
    Cursor in_result(x.shape(), shape);
    for (const float value : x.values()) totals[in_result.next()] += value;
    return result;
}

Tensor sliced(const Tensor& x, const Shape& shape, int axis, int start) {
    Tensor result(shape);
    Cursor in_x(shape, x.shape());
    const std::span<const float> values = x.values().subspan(start * in_x.stride(axis));
    for (float& value : result.values()) value = values[in_x.next()];
    return result;
}

const Tensor& looked_up(const Term::Definition& parameter, const Weights& weights) {
    const Tensor& tensor = weights.at(parameter.name);
    if (tensor.shape() != parameter.shape) {
        throw std::runtime_error(fmt::format("{}: tensor `{}` is {}, and {} was expected", weights.source,
                                             parameter.name, to_string(tensor.shape()), to_string(parameter.shape)));
    }
    return tensor;
}

/// The value of a term whose operands are all constants, if its operation is one that folds.
std::optional<Tensor> evaluated(const Term::Definition& term, const Weights& weights) {
    switch (term.operation) {
        case Operation::parameter:
            return looked_up(term, weights);
        case Operation::add:
            return combined(term, std::plus());
        case Operation::subtract:
            return combined(term, std::minus());
        case Operation::multiply:
            return combined(term, std::multiplies());
        case Operation::power:
            return raised(term.operands[0]->value, term.number);
        case Operation::sum:
            return summed(term.operands[0]->value, term.shape);
        case Operation::reshape:
            return term.operands[0]->value.reshaped(term.shape);
        case Operation::slice:
            return sliced(term.operands[0]->value, term.shape, term.settings[0], term.settings[1]);
        default:
            return std::nullopt;
    }
}

}  // namespace

Graph folded(const Graph& graph, const Weights& weights) {
    return rewritten(graph, [&](Term::Definition term) {
        const auto is_constant = [](const Term& operand) { return operand->operation == Operation::constant; };
        const auto value = std::ranges::all_of(term.operands, is_constant) ? evaluated(term, weights) : std::nullopt;
        return value ? constant(*value) : Term(std::move(term));
    });
}

}  // namespace unshimmer::network
