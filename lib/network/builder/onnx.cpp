#include "lib/network/builder/onnx.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <stdexcept>
#include <unordered_map>
#include <unordered_set>

#include "lib/network/builder/fold.hpp"
#include "lib/network/builder/int8.hpp"
#include "lib/network/builder/onnx_file.hpp"
#include "lib/network/builder/sums.hpp"

namespace unshimmer::network {

namespace {

constexpr int operator_set = 13;

void set_shape(onnx::ValueInfoProto& port, const Shape& shape) {
    onnx::TensorShapeProto& sides = *port.mutable_type()->mutable_tensor_type()->mutable_shape();
    sides.clear_dim();
    for (const int side : shape) sides.add_dim()->set_dim_value(side);
}

void describe(onnx::ValueInfoProto& port, const std::string& name, const Shape& shape) {
    port.set_name(name);
    port.mutable_type()->mutable_tensor_type()->set_elem_type(onnx::TensorProto::FLOAT);
    set_shape(port, shape);
}

/// Writes one term as one ONNX node.
class NodeWriter {
public:
    NodeWriter(onnx::GraphProto& graph, onnx::NodeProto& node, Dialect dialect)
        : graph_(graph), node_(node), dialect_(dialect) {}

    void write(const Term::Definition& term) {
        const std::vector<int>& settings = term.settings;
        switch (term.operation) {
            case Operation::add:
                type("Add");
                break;
            case Operation::subtract:
                type("Sub");
                break;
            case Operation::multiply:
                type("Mul");
                break;
            case Operation::power:
                write_power(term.shape.size(), term.number);
                break;
            case Operation::log:
                type("Log");
                break;
            case Operation::tanh:
                type("Tanh");
                break;
            case Operation::sigmoid:
                type("Sigmoid");
                break;
            case Operation::relu:
                type("Relu");
                break;
            case Operation::leaky_relu:
                type("LeakyRelu").attribute("alpha", onnx::AttributeProto::FLOAT).set_f(term.number);
                break;
            case Operation::convolution:
                type("Conv").window({term.operands[1].side(2), settings[0], settings[1]});
                break;
            case Operation::linear:
                type("Gemm").set("transB", 1);
                break;
            case Operation::max_pool:
                type("MaxPool").window({settings[0], settings[1], 0});
                break;
            case Operation::average_pool:
                type("AveragePool").window({settings[0], settings[1], 0});
                break;
            case Operation::upsample:
                write_upsample(settings[0]);
                break;
            case Operation::pixel_shuffle:
                type("DepthToSpace").set("blocksize", settings[0]).set("mode", "CRD");
                break;
            case Operation::sum:
                type("ReduceSum").set("keepdims", 1).operand(settings);
                break;
            case Operation::reshape:
                type("Reshape").operand(term.shape);
                break;
            case Operation::channels_first:
                type("Transpose").set("perm", Shape{0, 3, 1, 2});
                break;
            case Operation::slice:
                write_slice(settings[0], settings[1], term.shape[settings[0]]);
                break;
            case Operation::concatenate:
                type("Concat").set("axis", settings[0]);
                break;
            case Operation::pad:
                write_pad(term.operands[0].shape(), term.shape);
                break;
            case Operation::input:
            case Operation::parameter:
            case Operation::constant:
                throw std::logic_error("a value is not an operation");
        }
    }

    /// Each use of a constant gets a tensor of its own, because cv::dnn makes a layer of each and names it after it.
    NodeWriter& operand(const Tensor& tensor) {
        const std::span<const float> values = tensor.values();
        initializer(onnx::TensorProto::FLOAT, tensor.shape()).set_raw_data(values.data(), values.size_bytes());
        return *this;
    }

    /// These three write the nodes by which a runtime knows to run a convolution in int8.
    void quantise(const InputLevels& levels) { type("QuantizeLinear").operands(levels); }
    void dequantise(const InputLevels& levels) { type("DequantizeLinear").operands(levels); }

    void dequantise(const FilterLevels& filters, const Shape& shape) {
        initializer(onnx::TensorProto::INT8, shape).set_raw_data(filters.levels.data(), filters.levels.size());
        type("DequantizeLinear").set("axis", 0).operand(filters.steps);
    }

private:
    void operands(const InputLevels& levels) {
        initializer(onnx::TensorProto::FLOAT, {}).add_float_data(levels.step);
        initializer(onnx::TensorProto::UINT8, {}).add_int32_data(levels.zero);
    }

    NodeWriter& type(const char* name) {
        node_.set_op_type(name);
        return *this;
    }

    NodeWriter& operand(const std::vector<int>& values) {
        const Shape shape{static_cast<int>(values.size())};
        initializer(onnx::TensorProto::INT64, shape).mutable_int64_data()->Add(values.begin(), values.end());
        return *this;
    }

    onnx::TensorProto& initializer(onnx::TensorProto::DataType type, const Shape& shape) {
        onnx::TensorProto& tensor = *graph_.add_initializer();
        tensor.set_name(fmt::format("{}.{}", node_.output(0), node_.input_size()));
        tensor.set_data_type(type);
        tensor.mutable_dims()->Add(shape.begin(), shape.end());
        node_.add_input(tensor.name());
        return tensor;
    }

    onnx::AttributeProto& attribute(const char* name, onnx::AttributeProto::AttributeType type) {
        onnx::AttributeProto& attribute = *node_.add_attribute();
        attribute.set_name(name);
        attribute.set_type(type);
        return attribute;
    }

    NodeWriter& set(const char* name, int value) {
        attribute(name, onnx::AttributeProto::INT).set_i(value);
        return *this;
    }

    NodeWriter& set(const char* name, const char* value) {
        attribute(name, onnx::AttributeProto::STRING).set_s(value);
        return *this;
    }

    NodeWriter& set(const char* name, const std::vector<int>& values) {
        attribute(name, onnx::AttributeProto::INTS).mutable_ints()->Add(values.begin(), values.end());
        return *this;
    }

    void window(Window window) {
        attribute("kernel_shape", onnx::AttributeProto::INTS).mutable_ints()->Resize(2, window.size);
        attribute("strides", onnx::AttributeProto::INTS).mutable_ints()->Resize(2, window.stride);
        attribute("pads", onnx::AttributeProto::INTS).mutable_ints()->Resize(4, window.padding);
    }

    /// cv::dnn leaves ONNX's `Pow` to the processor, whereas its own layer `Power` has a CUDA form.
    void write_power(std::size_t rank, float exponent) {
        if (dialect_ == Dialect::dnn_cuda) {
            type("Power").attribute("power", onnx::AttributeProto::FLOAT).set_f(exponent);
        } else {
            type("Pow").operand(Tensor(Shape(rank, 1), exponent));
        }
    }

    void write_upsample(float factor) {
        type("Resize").set("mode", "nearest").set("nearest_mode", "floor");
        set("coordinate_transformation_mode", "asymmetric");
        node_.add_input("");  // no region of interest
        operand(Tensor({4}, std::vector<float>{1, 1, factor, factor}));
    }

    void write_slice(int axis, int start, int length) {
        type("Slice").operand(Shape{start}).operand(Shape{start + length}).operand(Shape{axis});
    }

    void write_pad(const Shape& from, const Shape& to) {
        std::vector<int> before_then_after(from.size(), 0);
        for (std::size_t axis = 0; axis < from.size(); ++axis) before_then_after.push_back(to[axis] - from[axis]);
        type("Pad").set("mode", "constant").operand(before_then_after);
    }

    onnx::GraphProto& graph_;
    onnx::NodeProto& node_;
    Dialect dialect_;
};

/// Gives a convolution its operands as whole numbers. Convolutions that share an input share its rounding.
class Quantiser {
public:
    explicit Quantiser(onnx::GraphProto& graph) : graph_(graph) {}

    /// The names of the input and the filters, which then go through int8.
    std::vector<std::string> operands(const Term& convolution, const std::string& input) {
        const std::string whole = input + ".whole", rounded = input + ".rounded";
        if (rounded_.insert(input).second) {
            const InputLevels levels = InputLevels::of(convolution->value);
            added(whole, input).quantise(levels);
            added(rounded, whole).dequantise(levels);
        }
        const std::string name = fmt::format("filters{}", graph_.node_size());
        const Tensor& filters = convolution->operands[1]->value;
        added(name).dequantise(FilterLevels::of(filters), filters.shape());
        return {rounded, name};
    }

private:
    NodeWriter added(const std::string& output, const std::string& input = "") {
        onnx::NodeProto& node = *graph_.add_node();
        node.add_output(output);
        if (!input.empty()) node.add_input(input);
        return {graph_, node, Dialect::int8};
    }

    onnx::GraphProto& graph_;
    std::unordered_set<std::string> rounded_;
};

std::shared_ptr<const onnx::ModelProto> lowered(Graph graph, Dialect dialect) {
    if (dialect == Dialect::dnn_cuda) graph = without_sums(graph);
    auto model = std::make_shared<onnx::ModelProto>();
    model->set_ir_version(onnx::IR_VERSION_2020_5_8);
    model->set_producer_name("unshimmer");
    model->add_opset_import()->set_version(operator_set);
    onnx::GraphProto& target = *model->mutable_graph();
    target.set_name("network");

    std::unordered_map<const Term::Definition*, std::string> names;
    for (const Term& input : graph.inputs) describe(*target.add_input(), input->name, input.shape());
    for (const auto& [name, output] : graph.outputs) {
        if (output->operands.empty() || !names.emplace(&*output, name).second) {
            throw std::invalid_argument(fmt::format("output `{}` must be the result of an operation of its own", name));
        }
        describe(*target.add_output(), name, output.shape());
    }
    Quantiser quantiser(target);
    for (const Term& term : graph.terms()) {
        if (term->operation == Operation::input) names.emplace(&*term, term->name);
        if (term->operands.empty()) continue;
        std::vector<std::string> quantised;
        if (!term->value.shape().empty()) quantised = quantiser.operands(term, names.at(&*term->operands[0]));
        onnx::NodeProto& node = *target.add_node();
        node.add_output(names.try_emplace(&*term, fmt::format("t{}", target.node_size())).first->second);
        NodeWriter writer(target, node, dialect);
        for (const std::string& name : quantised) node.add_input(name);
        for (const Term& operand : std::span(term->operands).subspan(quantised.size())) {
            if (operand->operation == Operation::constant) {
                writer.operand(operand->value);
            } else {
                node.add_input(names.at(&*operand));
            }
        }
        writer.write(*term);
    }
    return model;
}

OnnxModel::Port port_of(const onnx::ValueInfoProto& info) {
    OnnxModel::Port port{info.name(), {}};
    for (const auto& side : info.type().tensor_type().shape().dim()) {
        const bool fixed = side.dim_value() > 0 && std::in_range<int>(side.dim_value());
        port.shape.push_back(fixed ? static_cast<int>(side.dim_value()) : -1);
    }
    return port;
}

std::string listed(const std::vector<OnnxModel::Port>& ports) {
    std::string text;
    for (const auto& [name, shape] : ports)
        text += fmt::format("{}`{}` ({})", text.empty() ? "" : ", ", name, to_string(shape));
    return ports.empty() ? "nothing" : text;
}

}  // namespace

std::optional<Shape> OnnxModel::Port::fitted(const Shape& wanted, int side) const {
    if (shape.size() != wanted.size()) return std::nullopt;
    Shape both(shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const auto [least, most] = std::minmax(shape[axis], wanted[axis]);
        if (least > 0 && least != most) return std::nullopt;
        both[axis] = most > 0 ? most : side;
    }
    return both;
}

OnnxModel::OnnxModel(const std::filesystem::path& path)
    : OnnxModel(path.string(), std::make_shared<onnx::ModelProto>(read_onnx_file(path))) {}

OnnxModel::OnnxModel(const Graph& graph, const Weights& weights, Dialect dialect)
    : OnnxModel(weights.source,
                lowered(folded(dialect == Dialect::int8 ? with_ranges(graph, weights) : graph, weights), dialect)) {}

OnnxModel::OnnxModel(std::string source, std::shared_ptr<const onnx::ModelProto> model)
    : source_(std::move(source)), model_(std::move(model)) {
    std::unordered_set<std::string> weights;  // older exporters list these among the inputs
    for (const onnx::TensorProto& tensor : model_->graph().initializer()) weights.insert(tensor.name());
    for (const onnx::ValueInfoProto& input : model_->graph().input()) {
        if (!weights.contains(input.name())) inputs_.push_back(port_of(input));
    }
    for (const onnx::ValueInfoProto& output : model_->graph().output()) outputs_.push_back(port_of(output));
}

std::string OnnxModel::signature() const {
    return fmt::format("takes {} and gives {}", listed(inputs_), listed(outputs_));
}

std::string OnnxModel::bytes() const { return model_->SerializeAsString(); }

std::string OnnxModel::bytes(const std::vector<Shape>& input_shapes) const {
    if (std::ranges::equal(inputs_, input_shapes, {}, &Port::shape)) return bytes();
    onnx::ModelProto fixed = *model_;
    for (onnx::ValueInfoProto& input : *fixed.mutable_graph()->mutable_input()) {
        const auto port = std::ranges::find(inputs_, input.name(), &Port::name);
        if (port != inputs_.end()) set_shape(input, input_shapes.at(port - inputs_.begin()));
    }
    return fixed.SerializeAsString();
}

}  // namespace unshimmer::network
