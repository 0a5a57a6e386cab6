#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lib/network/tensor.hpp"

/// The network builder. A network is an ordinary function on `Term`s, which records its operations instead of running
/// them. Every shape is known as it is built, and an operation that does not fit throws `std::invalid_argument`.
/// Operations mean what their namesakes in PyTorch do.
namespace unshimmer::network {

/// The comments give each operation's `Term::settings`.
enum class Operation {
    input,
    parameter,
    constant,
    add,
    subtract,
    multiply,
    power,  // `number` is the exponent
    log,
    tanh,
    sigmoid,
    relu,
    leaky_relu,     // `number` is the slope
    convolution,    // stride, padding
    linear,         // weight: outputs x inputs
    max_pool,       // size, stride
    average_pool,   // size, stride
    upsample,       // factor
    pixel_shuffle,  // factor
    sum,            // the axes
    reshape,
    channels_first,
    slice,        // axis, start
    concatenate,  // axis
    pad,          // zeros after the end of each axis, up to the term's shape
};

/// How a parameter's values are drawn before any training: from a Gaussian.
struct Initial {
    float mean = 0;
    float deviation = 0;
    std::optional<float> first;  ///< the first value, if it stands apart from the rest
};

/// A tensor that a network computes. It is immutable, and cheap to copy.
class Term {
public:
    struct Definition {
        Operation operation;
        Shape shape;
        std::vector<Term> operands;
        std::vector<int> settings;
        float number = 0;
        std::string name;  ///< of an input or a parameter
        Tensor value;      ///< of a constant; or, in int8, the range of a convolution's input
        Initial initial;   ///< of a parameter
    };

    explicit Term(Definition definition) : definition_(std::make_shared<const Definition>(std::move(definition))) {}

    /// A constant number, so that `x * 2 + 1` reads as it should.
    Term(double number);

    const Definition* operator->() const { return definition_.get(); }
    const Definition& operator*() const { return *definition_; }
    const Shape& shape() const { return definition_->shape; }
    int side(std::size_t axis) const { return definition_->shape.at(axis); }

private:
    std::shared_ptr<const Definition> definition_;
};

/// A whole network: its inputs, in the order in which they are given, and its named outputs.
struct Graph {
    std::vector<Term> inputs;
    std::vector<std::pair<std::string, Term>> outputs;

    /// Every term that an output needs, once, and after its operands.
    std::vector<Term> terms() const;
};

Term input(std::string name, Shape shape);

/// The tensor of this name in the weights, which must have this shape.
Term parameter(std::string name, Shape shape, Initial initial = {});
Term constant(Tensor value);

/// These broadcast as NumPy does.
Term operator+(const Term& a, const Term& b);
Term operator-(const Term& a, const Term& b);
Term operator*(const Term& a, const Term& b);

Term power(const Term& x, float exponent);
Term log(const Term& x);
Term tanh(const Term& x);
Term sigmoid(const Term& x);
Term silu(const Term& x);
Term relu(const Term& x);
Term leaky_relu(const Term& x, float slope);

/// A layer's weight, and its bias if it has one.
using Filters = std::vector<Term>;

/// What PyTorch starts a layer with such weights from, in mean and deviation.
Initial usual_start(const Shape& weight_shape);

/// The parameters NAME.weight and NAME.bias.
Filters filters(const std::string& name, const Shape& weight_shape);
Filters filters(const std::string& name, const Shape& weight_shape, Initial weight, Initial bias);

struct Window {
    int size = 3;
    int stride = 1;
    int padding = (size - 1) / 2;
};

Term convolution(const Term& x, const Filters& filters, int stride, int padding);

/// A convolution with the parameters NAME.weight and NAME.bias.
Term convolution(const Term& x, const std::string& name, int outputs, Window window = {});

Term linear(const Term& x, const Filters& filters);
Term linear(const Term& x, const std::string& name, int outputs);

Term max_pool(const Term& x, int size, int stride);
Term average_pool(const Term& x, int size, int stride);

/// Repeats each pixel `factor` times each way.
Term upsample(const Term& x, int factor);
Term pixel_shuffle(const Term& x, int factor);

/// These keep each reduced axis, with a length of 1. The axes go in rising order.
Term sum(const Term& x, const std::vector<int>& axes);
Term mean(const Term& x, const std::vector<int>& axes);

Term reshape(const Term& x, Shape shape);

/// From N x H x W x C to N x C x H x W.
Term channels_first(const Term& x);

Term slice(const Term& x, int axis, int start, int length);
Term concatenate(const std::vector<Term>& parts, int axis);

/// Adds zeros after the end of each axis until `x` has this shape.
Term pad(const Term& x, Shape shape);

}  // namespace unshimmer::network
