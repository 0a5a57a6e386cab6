#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "lib/network/builder/onnx.hpp"

namespace unshimmer::train {

/// An ONNX model of one input as plain data, so that what runs it needs no protobuf beside libtorch's own.
struct OnnxProgram {
    /// Of any element type. Doubles hold every float, and every whole number that is a side or an index.
    struct Constant {
        std::vector<std::int64_t> shape;
        std::vector<double> values;
        bool whole = false;
    };

    struct Node {
        std::string operation;
        std::vector<std::string> inputs;  ///< one that is left out has an empty name
        std::string output;               ///< the first
        std::map<std::string, std::vector<double>> numbers;
        std::map<std::string, std::string> texts;
    };

    explicit OnnxProgram(const network::OnnxModel& model);

    std::string source, input, output;
    std::map<std::string, Constant> constants;
    std::vector<Node> nodes;  ///< each after those that it reads
};

}  // namespace unshimmer::train
