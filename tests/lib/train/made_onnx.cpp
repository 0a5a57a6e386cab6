#include "tests/lib/train/made_onnx.hpp"

#include <onnx/onnx_pb.h>

#include <cmath>
#include <map>
#include <vector>

#include "lib/network/tensor.hpp"

namespace unshimmer::test {

std::string made_recogniser(const std::string& activation) {
    onnx::ModelProto model;
    model.set_ir_version(7);
    model.add_opset_import()->set_version(13);
    onnx::GraphProto& graph = *model.mutable_graph();
    const auto declare = [](onnx::ValueInfoProto& port, const std::string& name, const network::Shape& shape) {
        port.set_name(name);
        auto& type = *port.mutable_type()->mutable_tensor_type();
        type.set_elem_type(onnx::TensorProto::FLOAT);
        for (const int side : shape) type.mutable_shape()->add_dim()->set_dim_value(side);
    };
    const auto constant = [&](const network::Shape& shape, float middle = 0) {
        onnx::TensorProto& tensor = *graph.add_initializer();
        tensor.set_name("constant" + std::to_string(graph.initializer_size()));
        tensor.set_data_type(onnx::TensorProto::FLOAT);
        for (const int side : shape) tensor.add_dims(side);
        for (std::size_t i = 0; i < network::count_of(shape); ++i) {
            tensor.add_float_data(middle +
                                  0.3F * static_cast<float>(std::sin(0.37 * i * i + graph.initializer_size())));
        }
        return tensor.name();
    };
    std::string x = "input";
    const auto layer = [&](const std::string& operation, const std::vector<std::string>& constants = {},
                           const std::map<std::string, std::vector<int>>& attributes = {}) {
        onnx::NodeProto& node = *graph.add_node();
        node.set_op_type(operation);
        node.add_input(x);
        for (const std::string& name : constants) node.add_input(name);
        node.add_output(x = "value" + std::to_string(graph.node_size()));
        for (const auto& [name, numbers] : attributes) {
            onnx::AttributeProto& attribute = *node.add_attribute();
            attribute.set_name(name);
            attribute.set_type(numbers.size() == 1 ? onnx::AttributeProto::INT : onnx::AttributeProto::INTS);
            if (numbers.size() == 1) attribute.set_i(numbers[0]);
            if (numbers.size() > 1) attribute.mutable_ints()->Add(numbers.begin(), numbers.end());
        }
    };
    layer("Conv", {constant({8, 3, 3, 3})}, {{"kernel_shape", {3, 3}}, {"strides", {2, 2}}, {"pads", {1, 1, 1, 1}}});
    layer("BatchNormalization", {constant({8}, 1), constant({8}), constant({8}), constant({8}, 1)});
    layer("PRelu", {constant({8, 1, 1})});
    layer("Conv", {constant({8, 1, 3, 3}), constant({8})}, {{"kernel_shape", {3, 3}}, {"group", {8}}});
    layer(activation);
    layer("AveragePool", {}, {{"kernel_shape", {7, 7}}, {"strides", {7, 7}}});
    layer("Flatten");
    layer("Gemm", {constant({16, 32}), constant({16})}, {{"transB", {1}}});
    declare(*graph.add_input(), "input", {1, 3, 32, 32});
    declare(*graph.add_output(), x, {1, 16});
    return model.SerializeAsString();
}

}  // namespace unshimmer::test
