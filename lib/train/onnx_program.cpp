#include "lib/train/onnx_program.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <cmath>
#include <cstring>
#include <stdexcept>

namespace unshimmer::train {

namespace {

template <class Stored>
std::vector<double> values_of(const onnx::TensorProto& tensor, const auto& listed) {
    if (!tensor.has_raw_data()) return {listed.begin(), listed.end()};
    std::vector<Stored> stored(tensor.raw_data().size() / sizeof(Stored));
    std::memcpy(static_cast<void*>(stored.data()), tensor.raw_data().data(), stored.size() * sizeof(Stored));
    return {stored.begin(), stored.end()};
}

OnnxProgram::Constant constant_of(const onnx::TensorProto& tensor, const std::string& source) {
    const auto refusal = [&](std::string_view cause) {
        return std::runtime_error(fmt::format("{}: tensor `{}` {}", source, tensor.name(), cause));
    };
    OnnxProgram::Constant constant{{tensor.dims().begin(), tensor.dims().end()}};
    const int type = tensor.data_type();
    constant.whole = type == onnx::TensorProto::INT64 || type == onnx::TensorProto::INT32;
    if (type == onnx::TensorProto::FLOAT) {
        constant.values = values_of<float>(tensor, tensor.float_data());
    } else if (type == onnx::TensorProto::DOUBLE) {
        constant.values = values_of<double>(tensor, tensor.double_data());
    } else if (type == onnx::TensorProto::INT64) {
        constant.values = values_of<std::int64_t>(tensor, tensor.int64_data());
    } else if (type == onnx::TensorProto::INT32) {
        constant.values = values_of<std::int32_t>(tensor, tensor.int32_data());
    } else {
        throw refusal(fmt::format("is {}, which training cannot use; export the model in fp32",
                                  onnx::TensorProto::DataType_Name(type)));
    }
    double count = 1;
    for (const std::int64_t side : constant.shape) count *= side < 0 ? NAN : static_cast<double>(side);
    if (count != static_cast<double>(constant.values.size())) throw refusal("does not fill its shape");
    return constant;
}

OnnxProgram::Node node_of(const onnx::NodeProto& proto) {
    OnnxProgram::Node node{proto.op_type(), {proto.input().begin(), proto.input().end()}, proto.output(0)};
    for (const onnx::AttributeProto& attribute : proto.attribute()) {
        if (attribute.has_s()) node.texts[attribute.name()] = attribute.s();
        std::vector<double>& numbers = node.numbers[attribute.name()];
        if (attribute.has_f()) numbers.push_back(attribute.f());
        if (attribute.has_i()) numbers.push_back(static_cast<double>(attribute.i()));
        numbers.insert(numbers.end(), attribute.floats().begin(), attribute.floats().end());
        numbers.insert(numbers.end(), attribute.ints().begin(), attribute.ints().end());
    }
    return node;
}

}  // namespace

OnnxProgram::OnnxProgram(const network::OnnxModel& model)
    : source(model.source()), input(model.inputs().at(0).name), output(model.outputs().at(0).name) {
    onnx::ModelProto proto;
    if (!proto.ParseFromString(model.bytes())) throw std::runtime_error(source + ": is too large to train with");
    for (const onnx::TensorProto& tensor : proto.graph().initializer()) {
        constants[tensor.name()] = constant_of(tensor, source);
    }
    for (const onnx::NodeProto& node : proto.graph().node()) {
        if (node.output().empty()) continue;
        if (node.op_type() == "Constant" && node.attribute_size() == 1 && node.attribute(0).has_t()) {
            constants[node.output(0)] = constant_of(node.attribute(0).t(), source);
        } else {
            nodes.push_back(node_of(node));
        }
    }
}

}  // namespace unshimmer::train
