#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "lib/network/builder/graph.hpp"
#include "lib/network/weights.hpp"

/// Convolutions in 8 bits. A convolution can run so if the weights say what range its input usually has: the tensor
/// `int8.NAME` holds the least and the greatest value, where NAME is the parameter of its filters.
namespace unshimmer::network {

/// The inputs of the convolutions that are worth it, by the names of their ranges. The first and the last layers are
/// left out, since they cost little and their rounding would show most.
std::map<std::string, Term> ranged_inputs(const Graph& graph);

/// The same graph, in which each convolution has its input's range as its `value`, if the weights give one.
Graph with_ranges(const Graph& graph, const Weights& weights);

/// A value is (level - zero) * step, for levels from 0 to 255.
struct InputLevels {
    float step;
    std::uint8_t zero;

    static InputLevels of(const Tensor& range);
};

/// A weight is level * its filter's step.
struct FilterLevels {
    Tensor steps;
    std::vector<std::int8_t> levels;

    static FilterLevels of(const Tensor& filters);
};

}  // namespace unshimmer::network
