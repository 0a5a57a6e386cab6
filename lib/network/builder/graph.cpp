#include "lib/network/builder/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <unordered_set>

namespace unshimmer::network {

namespace {

void require(bool fits, std::string_view operation, const std::vector<Term>& operands) {
    if (fits) return;
    std::string shapes;
    for (const Term& operand : operands) shapes += (shapes.empty() ? "" : " and ") + to_string(operand.shape());
    throw std::invalid_argument(fmt::format("{} does not fit {}", operation, shapes));
}

bool has_axis(const Term& x, int axis) { return axis >= 0 && std::cmp_less(axis, x.shape().size()); }

Term mapped(Operation operation, const Term& x, float number = 0) {
    return Term({operation, x.shape(), {x}, {}, number});
}

Term broadcast(Operation operation, const Term& a, const Term& b) {
    const std::size_t rank = std::max(a.shape().size(), b.shape().size());
    const auto ranked = [rank](const Term& x) {
        Shape shape = x.shape();
        shape.insert(shape.begin(), rank - shape.size(), 1);
        return reshape(x, shape);
    };
    const Term left = ranked(a), right = ranked(b);
    Shape shape(rank);
    for (std::size_t axis = 0; axis < rank; ++axis) {
        const auto [least, most] = std::minmax({left.side(axis), right.side(axis)});
        require(least == most || least == 1, "arithmetic", {a, b});
        shape[axis] = most;
    }
    return Term({operation, shape, {left, right}});
}

Shape slid(const Term& x, int channels, Window window) {
    require(x.shape().size() == 4 && std::min(x.side(2), x.side(3)) + 2 * window.padding >= window.size, "a window",
            {x});
    const auto places = [&](int side) { return (side + 2 * window.padding - window.size) / window.stride + 1; };
    return {x.side(0), channels, places(x.side(2)), places(x.side(3))};
}

/// A layer's operands: `x`, then its filters, which are checked against it.
std::vector<Term> layer_operands(std::string_view layer, std::size_t rank, const Term& x, const Filters& filters) {
    std::vector<Term> operands{x};
    operands.insert(operands.end(), filters.begin(), filters.end());
    const Shape& weight = filters.at(0).shape();
    const bool weight_fits = x.shape().size() == rank && weight.size() == rank && weight[1] == x.side(1);
    require(weight_fits && (filters.size() == 1 || filters[1].shape() == Shape{weight[0]}), layer, operands);
    return operands;
}

void collect(const Term& term, std::unordered_set<const Term::Definition*>& seen, std::vector<Term>& terms) {
    if (!seen.insert(&*term).second) return;
    for (const Term& operand : term->operands) collect(operand, seen, terms);
    terms.push_back(term);
}

}  // namespace

Term::Term(double number) : Term(constant(Tensor({}, static_cast<float>(number)))) {}

std::vector<Term> Graph::terms() const {
    std::unordered_set<const Term::Definition*> seen;
    std::vector<Term> terms;
    for (const auto& [name, output] : outputs) collect(output, seen, terms);
    return terms;
}

Term input(std::string name, Shape shape) {
    return Term({.operation = Operation::input, .shape = std::move(shape), .name = std::move(name)});
}

Term parameter(std::string name, Shape shape, Initial initial) {
    return Term(
        {.operation = Operation::parameter, .shape = std::move(shape), .name = std::move(name), .initial = initial});
}

Term constant(Tensor value) {
    return Term({.operation = Operation::constant, .shape = value.shape(), .value = std::move(value)});
}

Term operator+(const Term& a, const Term& b) { return broadcast(Operation::add, a, b); }
Term operator-(const Term& a, const Term& b) { return broadcast(Operation::subtract, a, b); }
Term operator*(const Term& a, const Term& b) { return broadcast(Operation::multiply, a, b); }

Term power(const Term& x, float exponent) { return mapped(Operation::power, x, exponent); }
Term log(const Term& x) { return mapped(Operation::log, x); }
Term tanh(const Term& x) { return mapped(Operation::tanh, x); }
Term sigmoid(const Term& x) { return mapped(Operation::sigmoid, x); }
Term silu(const Term& x) { return x * sigmoid(x); }
Term relu(const Term& x) { return mapped(Operation::relu, x); }
Term leaky_relu(const Term& x, float slope) { return mapped(Operation::leaky_relu, x, slope); }

Initial usual_start(const Shape& weight_shape) {
    const auto inputs = static_cast<float>(count_of({weight_shape.begin() + 1, weight_shape.end()}));
    return {.deviation = 1 / std::sqrt(3 * inputs)};
}

Filters filters(const std::string& name, const Shape& weight_shape) {
    return filters(name, weight_shape, usual_start(weight_shape), usual_start(weight_shape));
}

Filters filters(const std::string& name, const Shape& weight_shape, Initial weight, Initial bias) {
    return {parameter(name + ".weight", weight_shape, weight), parameter(name + ".bias", {weight_shape.at(0)}, bias)};
}

Term convolution(const Term& x, const Filters& filters, int stride, int padding) {
    const std::vector<Term> operands = layer_operands("a convolution", 4, x, filters);
    const Term& weight = filters[0];
    require(weight.side(2) == weight.side(3), "a square kernel", {weight});
    const Shape shape = slid(x, weight.side(0), {weight.side(2), stride, padding});
    return Term({Operation::convolution, shape, operands, {stride, padding}});
}

Term convolution(const Term& x, const std::string& name, int outputs, Window window) {
    return convolution(x, filters(name, {outputs, x.side(1), window.size, window.size}), window.stride, window.padding);
}

Term linear(const Term& x, const Filters& filters) {
    const std::vector<Term> operands = layer_operands("a linear layer", 2, x, filters);
    return Term({Operation::linear, {x.side(0), filters[0].side(0)}, operands});
}

Term linear(const Term& x, const std::string& name, int outputs) {
    return linear(x, filters(name, {outputs, x.side(1)}));
}

Term max_pool(const Term& x, int size, int stride) {
    return Term({Operation::max_pool, slid(x, x.side(1), {size, stride, 0}), {x}, {size, stride}});
}

Term average_pool(const Term& x, int size, int stride) {
    return Term({Operation::average_pool, slid(x, x.side(1), {size, stride, 0}), {x}, {size, stride}});
}

Term upsample(const Term& x, int factor) {
    require(x.shape().size() == 4, "upsampling", {x});
    return Term({Operation::upsample, {x.side(0), x.side(1), x.side(2) * factor, x.side(3) * factor}, {x}, {factor}});
}

Term pixel_shuffle(const Term& x, int factor) {
    require(x.shape().size() == 4 && x.side(1) % (factor * factor) == 0, "a pixel shuffle", {x});
    const Shape shape{x.side(0), x.side(1) / (factor * factor), x.side(2) * factor, x.side(3) * factor};
    return Term({Operation::pixel_shuffle, shape, {x}, {factor}});
}

Term sum(const Term& x, const std::vector<int>& axes) {
    Shape shape = x.shape();
    for (const int axis : axes) {
        require(has_axis(x, axis), "a sum", {x});
        shape[axis] = 1;
    }
    return shape == x.shape() ? x : Term({Operation::sum, shape, {x}, axes});
}

Term mean(const Term& x, const std::vector<int>& axes) {
    const Term total = sum(x, axes);
    return total * (static_cast<double>(count_of(total.shape())) / count_of(x.shape()));
}

Term reshape(const Term& x, Shape shape) {
    require(count_of(shape) == count_of(x.shape()), "the shape " + to_string(shape), {x});
    return shape == x.shape() ? x : Term({Operation::reshape, std::move(shape), {x}});
}

Term channels_first(const Term& x) {
    require(x.shape().size() == 4, "putting channels first", {x});
    return Term({Operation::channels_first, {x.side(0), x.side(3), x.side(1), x.side(2)}, {x}});
}

Term slice(const Term& x, int axis, int start, int length) {
    require(has_axis(x, axis) && start >= 0 && length > 0 && start + length <= x.side(axis), "a slice", {x});
    Shape shape = x.shape();
    shape[axis] = length;
    return shape == x.shape() ? x : Term({Operation::slice, shape, {x}, {axis, start}});
}

Term concatenate(const std::vector<Term>& parts, int axis) {
    Shape shape = parts.at(0).shape();
    int length = 0;
    for (const Term& part : parts) {
        require(has_axis(part, axis), "a concatenation", parts);
        shape[axis] = part.side(axis);
        require(part.shape() == shape, "a concatenation", parts);
        length += part.side(axis);
    }
    shape[axis] = length;
    return parts.size() == 1 ? parts[0] : Term({Operation::concatenate, shape, parts, {axis}});
}

Term pad(const Term& x, Shape shape) {
    require(std::ranges::equal(x.shape(), shape, std::less_equal()), "padding to " + to_string(shape), {x});
    return shape == x.shape() ? x : Term({Operation::pad, std::move(shape), {x}});
}

}  // namespace unshimmer::network
