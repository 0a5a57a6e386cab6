#include "lib/network/builder/fixed_noise.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace unshimmer::network {

namespace {

/// A draw is repeated to fill any shape. This many values cover 512 x 512 once, and a prime lines up with no side.
constexpr int draw_size = 262147;

bool draws_noise(const onnx::NodeProto& node) {
    constexpr std::array<std::string_view, 2> shaped{"RandomNormal", "RandomUniform"};
    constexpr std::array<std::string_view, 2> like{"RandomNormalLike", "RandomUniformLike"};
    return node.output_size() == 1 && std::ranges::count(node.input().empty() ? shaped : like, node.op_type()) > 0;
}

const onnx::AttributeProto* attribute_of(const onnx::NodeProto& node, std::string_view name) {
    const auto found = std::ranges::find(node.attribute(), name, &onnx::AttributeProto::name);
    return found == node.attribute().end() ? nullptr : &*found;
}

cv::Mat1f draw_for(const onnx::NodeProto& node, cv::RNG& random) {
    const auto number = [&](std::string_view name, float usual) {
        const onnx::AttributeProto* const attribute = attribute_of(node, name);
        return attribute ? attribute->f() : usual;
    };
    cv::Mat1f draw(1, draw_size);
    if (node.op_type().starts_with("RandomNormal")) {
        random.fill(draw, cv::RNG::NORMAL, number("mean", 0), number("scale", 1));
    } else {
        random.fill(draw, cv::RNG::UNIFORM, number("low", 0), number("high", 1));
    }
    return draw;
}

/// Appends to a graph. Each function returns the name of the value that it adds.
class Appender {
public:
    Appender(onnx::GraphProto& graph, std::string prefix) : graph_(graph), prefix_(std::move(prefix)) {}

    std::string node(const char* type, const std::vector<std::string>& inputs) {
        onnx::NodeProto& node = *graph_.add_node();
        node.set_op_type(type);
        node.mutable_input()->Add(inputs.begin(), inputs.end());
        node.add_output(next_name());
        return node.output(0);
    }

    std::string node(const char* type, const std::string& input, const char* setting, std::int64_t value) {
        std::string name = node(type, {input});
        onnx::AttributeProto& attribute = *last().add_attribute();
        attribute.set_name(setting);
        attribute.set_type(onnx::AttributeProto::INT);
        attribute.set_i(value);
        return name;
    }

    std::string integer(std::int64_t value) {
        onnx::TensorProto& tensor = constant(onnx::TensorProto::INT64);
        tensor.add_int64_data(value);
        return tensor.name();
    }

    std::string integers(const google::protobuf::RepeatedField<std::int64_t>& values) {
        onnx::TensorProto& tensor = constant(onnx::TensorProto::INT64);
        tensor.add_dims(values.size());
        *tensor.mutable_int64_data() = values;
        return tensor.name();
    }

    std::string floats(const cv::Mat1f& row) {
        onnx::TensorProto& tensor = constant(onnx::TensorProto::FLOAT);
        tensor.add_dims(row.cols);
        tensor.set_raw_data(row.data, row.total() * sizeof(float));
        return tensor.name();
    }

    onnx::NodeProto& last() { return *graph_.mutable_node()->rbegin(); }

private:
    std::string next_name() { return prefix_ + std::to_string(count_++); }

    onnx::TensorProto& constant(onnx::TensorProto::DataType type) {
        onnx::TensorProto& tensor = *graph_.add_initializer();
        tensor.set_name(next_name());
        tensor.set_data_type(type);
        return tensor;
    }

    onnx::GraphProto& graph_;
    std::string prefix_;
    int count_ = 0;
};

/// Appends `draw[range(count) % draw_size]`, in the shape and the type of the noise and under its name.
void append_in_place_of(const onnx::NodeProto& noise, const cv::Mat1f& draw, onnx::GraphProto& graph) {
    Appender add(graph, noise.output(0) + ".fixed");
    const onnx::AttributeProto* const sides = attribute_of(noise, "shape");
    const bool is_like = !noise.input().empty();
    const std::string shape =
        is_like ? add.node("Shape", {noise.input(0)}) : add.integers((sides ? *sides : onnx::AttributeProto()).ints());
    const std::string count = add.node("ReduceProd", shape, "keepdims", 0);
    const std::string places = add.node("Range", {add.integer(0), count, add.integer(1)});
    const std::string wrapped = add.node("Mod", {places, add.integer(draw_size)});
    const std::string values = add.node("Reshape", {add.node("Gather", {add.floats(draw), wrapped}), shape});
    if (const onnx::AttributeProto* const type = attribute_of(noise, "dtype")) {
        add.node("Cast", values, "to", type->i());
    } else if (is_like) {
        add.node("CastLike", {values, noise.input(0)});
    }
    add.last().set_output(0, noise.output(0));
}

}  // namespace

void fix_noise(onnx::GraphProto& graph, cv::RNG& random) {
    google::protobuf::RepeatedPtrField<onnx::NodeProto> nodes;
    nodes.Swap(graph.mutable_node());
    for (onnx::NodeProto& node : nodes) {
        if (draws_noise(node)) {
            append_in_place_of(node, draw_for(node, random), graph);
        } else {
            *graph.add_node() = std::move(node);
        }
    }
}

}  // namespace unshimmer::network
