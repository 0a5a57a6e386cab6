#include "lib/network/builder/onnx_file.hpp"

#include <algorithm>
#include <functional>
#include <opencv2/core.hpp>
#include <stdexcept>
#include <vector>

#include "lib/files/file.hpp"
#include "lib/network/builder/fixed_noise.hpp"

namespace unshimmer::network {

namespace {

using Nodes = google::protobuf::RepeatedPtrField<onnx::NodeProto>;

/// Visits a graph, and then the branches and loop bodies within it.
void for_each_graph(onnx::GraphProto& graph, const std::function<void(onnx::GraphProto&)>& visit) {
    visit(graph);
    for (onnx::NodeProto& node : *graph.mutable_node()) {
        for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
            if (attribute.has_g()) for_each_graph(*attribute.mutable_g(), visit);
        }
    }
}

/// Whether a tensor anywhere in a part of a model names another file, which OpenVINO would open.
struct NamesAFile {
    bool operator()(const onnx::TensorProto& tensor) const {
        return tensor.data_location() == onnx::TensorProto::EXTERNAL;
    }
    bool operator()(const onnx::SparseTensorProto& tensor) const { return any(tensor.values(), tensor.indices()); }
    bool operator()(const onnx::AttributeProto& value) const {
        return any(value.t(), value.tensors(), value.sparse_tensor(), value.sparse_tensors(), value.g(),
                   value.graphs());
    }
    bool operator()(const onnx::NodeProto& node) const { return any(node.attribute()); }
    bool operator()(const onnx::FunctionProto& function) const {
        return any(function.node(), function.attribute_proto());
    }
    bool operator()(const onnx::GraphProto& graph) const {
        return any(graph.initializer(), graph.sparse_initializer(), graph.node());
    }
    template <class Part>
    bool operator()(const google::protobuf::RepeatedPtrField<Part>& parts) const {
        return std::any_of(parts.begin(), parts.end(), *this);
    }
    template <class... Parts>
    bool any(const Parts&... parts) const {
        return ((*this)(parts) || ...);
    }
};

/// Declares a value as floats, and returns the type that it had.
int make_float(onnx::ValueInfoProto& value) {
    const int declared = value.type().tensor_type().elem_type();
    value.mutable_type()->mutable_tensor_type()->set_elem_type(onnx::TensorProto::FLOAT);
    return declared;
}

void narrow(onnx::TensorProto& tensor) {
    if (tensor.data_type() != onnx::TensorProto::DOUBLE) return;
    std::vector<double> raw(tensor.raw_data().size() / sizeof(double));
    tensor.raw_data().copy(reinterpret_cast<char*>(raw.data()), raw.size() * sizeof(double));
    tensor.set_data_type(onnx::TensorProto::FLOAT);
    tensor.mutable_float_data()->Add(raw.begin(), raw.end());
    tensor.mutable_float_data()->Add(tensor.double_data().begin(), tensor.double_data().end());
    tensor.clear_raw_data();
    tensor.clear_double_data();
}

/// PyTorch's exporter can promote half of a network to doubles, which no back end computes in and some refuse.
void narrow_doubles(onnx::GraphProto& graph) {
    for (onnx::TensorProto& tensor : *graph.mutable_initializer()) narrow(tensor);
    for (onnx::NodeProto& node : *graph.mutable_node()) {
        for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
            if (attribute.has_t()) narrow(*attribute.mutable_t());
            const bool is_type = attribute.name() == "to" || attribute.name() == "dtype";
            if (is_type && attribute.i() == onnx::TensorProto::DOUBLE) attribute.set_i(onnx::TensorProto::FLOAT);
        }
    }
    for (auto* const values : {graph.mutable_input(), graph.mutable_output(), graph.mutable_value_info()}) {
        for (onnx::ValueInfoProto& value : *values) {
            if (value.type().tensor_type().elem_type() == onnx::TensorProto::DOUBLE) make_float(value);
        }
    }
}

/// Gives a port's value another name inside the graph, so that a cast can stand between the two.
std::string detach(onnx::GraphProto& whole, const std::string& port) {
    std::string inner = port + ".as_declared";
    for_each_graph(whole, [&](onnx::GraphProto& graph) {
        for (onnx::NodeProto& node : *graph.mutable_node()) {
            std::ranges::replace(*node.mutable_input(), port, inner);
            std::ranges::replace(*node.mutable_output(), port, inner);
        }
        for (onnx::ValueInfoProto& value : *graph.mutable_value_info()) {
            if (value.name() == port) value.set_name(inner);
        }
    });
    return inner;
}

void add_cast(Nodes& nodes, const std::string& from, const std::string& to, int type) {
    onnx::NodeProto& cast = *nodes.Add();
    cast.set_op_type("Cast");
    cast.add_input(from);
    cast.add_output(to);
    onnx::AttributeProto& attribute = *cast.add_attribute();
    attribute.set_name("to");
    attribute.set_type(onnx::AttributeProto::INT);
    attribute.set_i(type);
}

void cast_ports_to_float(onnx::GraphProto& graph) {
    Nodes& nodes = *graph.mutable_node();
    for (onnx::ValueInfoProto& input : *graph.mutable_input()) {
        const auto is_this = [&](const onnx::TensorProto& weight) { return weight.name() == input.name(); };
        if (std::ranges::any_of(graph.initializer(), is_this)) continue;
        if (const int declared = make_float(input); declared != onnx::TensorProto::FLOAT) {
            add_cast(nodes, input.name(), detach(graph, input.name()), declared);
            std::rotate(nodes.pointer_begin(), nodes.pointer_end() - 1, nodes.pointer_end());
        }
    }
    for (onnx::ValueInfoProto& output : *graph.mutable_output()) {
        if (make_float(output) != onnx::TensorProto::FLOAT) {
            add_cast(nodes, detach(graph, output.name()), output.name(), onnx::TensorProto::FLOAT);
        }
    }
}

}  // namespace

onnx::ModelProto read_onnx_file(const std::filesystem::path& path) {
    onnx::ModelProto model;
    if (!model.ParseFromString(files::read_file(path)) || model.graph().output().empty()) {
        throw std::runtime_error(path.string() + ": is not an ONNX model, or is cut short");
    }
    if (NamesAFile().any(model.graph(), model.functions())) {
        throw std::runtime_error(path.string() + ": keeps its weights in other files; export it as one file");
    }
    for_each_graph(*model.mutable_graph(), narrow_doubles);
    cast_ports_to_float(*model.mutable_graph());
    cv::RNG random;
    for_each_graph(*model.mutable_graph(), [&](onnx::GraphProto& graph) { fix_noise(graph, random); });
    return model;
}

}  // namespace unshimmer::network
