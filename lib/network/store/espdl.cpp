#include "lib/network/store/espdl.hpp"

#include <flatbuffers/flatbuffers.h>
#include <onnx/onnx_pb.h>

#include <cmath>
#include <map>
#include <stdexcept>

namespace unshimmer::network {
namespace {

using flatbuffers::Table;
template <class Item>
using List = const flatbuffers::Vector<Item>*;
using Tables = List<flatbuffers::Offset<Table>>;
using Text = const flatbuffers::String*;

// The fields that are read, by their places in the tables of esp-dl's schema, espdl.fbs.
enum class Model { graph = 7 };
enum class Graph { nodes = 0, tensors = 2, inputs = 4, outputs = 5 };
enum class Node { inputs = 0, outputs = 1, operation = 3, attributes = 5 };
enum class Attribute { name = 0, type = 3, whole = 5, wholes = 11 };
enum class Stored { shape = 0, type = 1, name = 6, bytes = 8, exponents = 13 };
enum class Port { name = 0 };

constexpr std::size_t header_bytes = 16;
constexpr std::int64_t lanes = 16;

flatbuffers::voffset_t slot(auto field) { return flatbuffers::FieldIndexToOffset(static_cast<int>(field)); }

template <class Pointer>
Pointer get(const Table* table, auto field) {
    return table->GetPointer<Pointer>(slot(field));
}

/// Whole numbers of 8 or 32 bits, times a power of two.
float value_at(const Table* tensor, std::int64_t index) {
    const std::uint8_t* bytes = get<List<std::uint8_t>>(tensor, Stored::bytes)->Data();
    const auto exponent = static_cast<int>(get<List<std::int64_t>>(tensor, Stored::exponents)->Get(0));
    const bool is_wide = tensor->GetField<int>(slot(Stored::type), 0) == onnx::TensorProto::INT32;
    const double whole = is_wide ? flatbuffers::ReadScalar<std::int32_t>(bytes + 4 * index)
                                 : flatbuffers::ReadScalar<std::int8_t>(bytes + index);
    return static_cast<float>(std::ldexp(whole, exponent));
}

/// Filters lie as (outputs / 16, height, width, inputs, 16). A depthwise one calls its outputs inputs.
void unpack_filters(const Table* tensor, bool is_linear, onnx::TensorProto& out) {
    const auto& shape = *get<List<std::int64_t>>(tensor, Stored::shape);
    const std::int64_t taps = shape[0] * shape[1];
    const std::int64_t outputs = shape[3] == 1 ? shape[2] : shape[3], inputs = shape[3] == 1 ? 1 : shape[2];
    for (const std::int64_t side : {outputs, inputs}) out.add_dims(side);
    for (int axis = 0; axis < 2 && !is_linear; ++axis) out.add_dims(shape[axis]);
    for (std::int64_t i = 0; i < outputs * inputs * taps; ++i) {
        const std::int64_t output = i / (inputs * taps), input = i / taps % inputs, tap = i % taps;
        out.add_float_data(value_at(tensor, ((output / lanes * taps + tap) * inputs + input) * lanes + output % lanes));
    }
}

void unpack(const Table* tensor, bool is_linear, onnx::TensorProto& out) {
    out.set_name(get<Text>(tensor, Stored::name)->str());
    out.set_data_type(onnx::TensorProto::FLOAT);
    const auto& shape = *get<List<std::int64_t>>(tensor, Stored::shape);
    if (shape.size() == 4) return unpack_filters(tensor, is_linear, out);
    std::int64_t count = 1;
    for (const std::int64_t side : shape) {
        out.add_dims(side);
        count *= side;
    }
    for (std::int64_t i = 0; i < count; ++i) out.add_float_data(value_at(tensor, i));
}

void set_whole(onnx::NodeProto& node, const std::string& name, std::int64_t value) {
    onnx::AttributeProto& attribute = *node.add_attribute();
    attribute.set_name(name);
    attribute.set_type(onnx::AttributeProto::INT);
    attribute.set_i(value);
}

/// The attributes that are not whole numbers only say how the network was quantised.
void copy_attributes(const Table* node, onnx::NodeProto& out) {
    for (const Table* attribute : *get<Tables>(node, Node::attributes)) {
        const std::string name = get<Text>(attribute, Attribute::name)->str();
        const int type = attribute->GetField<int>(slot(Attribute::type), 0);
        if (type == onnx::AttributeProto::INT)
            set_whole(out, name, attribute->GetField<std::int64_t>(slot(Attribute::whole), 0));
        if (type != onnx::AttributeProto::INTS) continue;
        onnx::AttributeProto& copy = *out.add_attribute();
        copy.set_name(name);
        copy.set_type(onnx::AttributeProto::INTS);
        for (const std::int64_t value : *get<List<std::int64_t>>(attribute, Attribute::wholes)) copy.add_ints(value);
    }
}

void convert(const Table* node, onnx::NodeProto& out) {
    for (const Text name : *get<List<flatbuffers::Offset<flatbuffers::String>>>(node, Node::inputs))
        out.add_input(name->str());
    out.add_output(get<List<flatbuffers::Offset<flatbuffers::String>>>(node, Node::outputs)->Get(0)->str());
    const std::string operation = get<Text>(node, Node::operation)->str();
    // esp-dl keeps channels last, and transposes only to put them first, where ONNX has them all along.
    out.set_op_type(operation == "Transpose" ? "Identity" : operation);
    if (operation == "Gemm") {
        set_whole(out, "transB", 1);
    } else if (operation != "Transpose") {
        copy_attributes(node, out);
    }
}

/// A side of -1 is left open.
void describe(const Table* graph, Graph ports, std::initializer_list<std::int64_t> shape, onnx::ValueInfoProto& out) {
    out.set_name(get<Text>(get<Tables>(graph, ports)->Get(0), Port::name)->str());
    onnx::TypeProto::Tensor& type = *out.mutable_type()->mutable_tensor_type();
    type.set_elem_type(onnx::TensorProto::FLOAT);
    for (const std::int64_t side : shape) {
        onnx::TensorShapeProto::Dimension& dimension = *type.mutable_shape()->add_dim();
        side < 0 ? dimension.set_dim_param("side") : dimension.set_dim_value(side);
    }
}

}  // namespace

std::string espdl_to_onnx(std::string_view file) {
    if (!file.starts_with("EDL2")) throw std::runtime_error("this is not a model in esp-dl's format");
    const auto* graph = get<const Table*>(flatbuffers::GetRoot<Table>(file.data() + header_bytes), Model::graph);
    std::map<std::string, const Table*> tensors;
    for (const Table* tensor : *get<Tables>(graph, Graph::tensors))
        tensors[get<Text>(tensor, Stored::name)->str()] = tensor;

    onnx::ModelProto model;
    model.set_ir_version(onnx::IR_VERSION_2020_5_8);
    model.add_opset_import()->set_version(13);
    onnx::GraphProto& out = *model.mutable_graph();
    out.set_name("espdl");
    for (const Table* node : *get<Tables>(graph, Graph::nodes)) {
        onnx::NodeProto& converted = *out.add_node();
        convert(node, converted);
        for (const std::string& name : converted.input()) {
            if (const auto tensor = tensors.extract(name))
                unpack(tensor.mapped(), converted.op_type() == "Gemm", *out.add_initializer());
        }
    }
    describe(graph, Graph::inputs, {1, 3, -1, -1}, *out.add_input());
    describe(graph, Graph::outputs, {1, out.initializer().rbegin()->dims(0)}, *out.add_output());
    return model.SerializeAsString();
}

}  // namespace unshimmer::network
