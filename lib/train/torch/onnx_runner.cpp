#include "lib/train/torch/onnx_runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace unshimmer::train {

namespace {

using Sides = std::vector<std::int64_t>;

/// One node with its inputs' values. Whole numbers, which are shapes and axes, stay on the host.
struct Use {
    const OnnxProgram::Node& node;
    std::vector<at::Tensor> inputs;
    at::ScalarType precision;

    bool has(std::size_t input) const { return input < inputs.size() && inputs[input].defined(); }
    at::Tensor operator[](std::size_t input) const { return has(input) ? inputs[input] : at::Tensor(); }

    double number(const std::string& name, double fallback) const {
        return node.numbers.contains(name) ? node.numbers.at(name).at(0) : fallback;
    }
    std::int64_t whole(const std::string& name, int fallback) const { return std::llround(number(name, fallback)); }

    /// An attribute, or the input that later operator sets have in its place.
    Sides sides(const std::string& name, Sides fallback = {}, std::size_t input = SIZE_MAX) const {
        if (has(input)) {
            const at::Tensor values = inputs[input].to(at::kCPU, at::kLong).contiguous();
            return {values.const_data_ptr<std::int64_t>(), values.const_data_ptr<std::int64_t>() + values.numel()};
        }
        if (!node.numbers.contains(name)) return fallback;
        return {node.numbers.at(name).begin(), node.numbers.at(name).end()};
    }

    void expect(const std::string& name, const std::string& text) const {
        if (!node.texts.contains(name) || node.texts.at(name) == text) return;
        throw std::invalid_argument(fmt::format("`{}` must be {}", name, text));
    }

    /// The padding of a window, which must be the same before and after.
    Sides padding() const {
        expect("auto_pad", "NOTSET");
        const Sides pads = sides("pads", {0, 0, 0, 0});
        if (pads.size() != 4 || pads[0] != pads[2] || pads[1] != pads[3]) {
            throw std::invalid_argument("`pads` must be the same on opposite sides");
        }
        return {pads[0], pads[1]};
    }

    /// Input `index` as one value for each of the first input's channels.
    at::Tensor per_channel(std::size_t index) const {
        Sides shape(inputs.at(0).dim(), 1);
        shape.at(1) = -1;
        return inputs.at(index).reshape(shape);
    }
};

at::Tensor convolution(const Use& use) {
    const auto cast = [&](const at::Tensor& x) { return x.defined() ? x.to(use.precision) : x; };
    return at::conv2d(cast(use[0]), cast(use[1]), cast(use[2]), use.sides("strides", {1, 1}), use.padding(),
                      use.sides("dilations", {1, 1}), use.whole("group", 1));
}

at::Tensor batch_normalisation(const Use& use) {
    const at::Tensor gain = use.per_channel(1) * (use.per_channel(4) + use.number("epsilon", 1e-5)).rsqrt();
    const at::Tensor shift = use.per_channel(2) - use.per_channel(3) * gain;
    return use[0] * gain.to(use[0].scalar_type()) + shift.to(use[0].scalar_type());
}

at::Tensor gemm(const Use& use) {
    const auto factor = [&](std::size_t input, const char* transposed) {
        return (use.whole(transposed, 0) != 0 ? use[input].t() : use[input]).to(at::kFloat);
    };
    const at::Tensor product = factor(0, "transA").mm(factor(1, "transB")) * use.number("alpha", 1);
    return use.has(2) ? product + use[2] * use.number("beta", 1) : product;
}

at::Tensor clip(const Use& use) {
    const auto limit = [&](std::size_t input, const char* name, double none) {
        return use.has(input) ? use[input].item<double>() : use.number(name, none);
    };
    return use[0].clamp(limit(1, "min", -INFINITY), limit(2, "max", INFINITY));
}

at::Tensor reshape(const Use& use) {
    Sides shape = use.sides("shape", {}, 1);
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const bool is_batch = axis == 0 && shape[0] == 1 && use[0].is_floating_point() && use[0].dim() > 1;
        if (shape[axis] == 0 || is_batch) shape[axis] = use[0].size(static_cast<std::int64_t>(axis));
    }
    return use[0].reshape(shape);
}

at::Tensor flatten(const Use& use) {
    const std::int64_t axis = use.whole("axis", 1);
    const at::IntArrayRef outer = use.inputs.at(0).sizes().slice(0, axis < 0 ? axis + use[0].dim() : axis);
    return use[0].reshape({std::reduce(outer.begin(), outer.end(), std::int64_t{1}, std::multiplies()), -1});
}

at::Tensor pad(const Use& use) {
    use.expect("mode", "constant");
    const Sides pads = use.sides("pads", {}, 1);
    Sides amounts;
    for (std::int64_t axis = use[0].dim() - 1; axis >= 0; --axis) {
        amounts.insert(amounts.end(), {pads.at(axis), pads.at(axis + use[0].dim())});
    }
    return at::constant_pad_nd(use[0], amounts, use.has(2) ? use[2].item<double>() : use.number("value", 0));
}

at::Tensor slice(const Use& use) {
    const Sides starts = use.sides("starts", {}, 1), axes = use.sides("axes", {}, 3), steps = use.sides("steps", {}, 4);
    const Sides ends = use.sides("ends", {}, 2);
    at::Tensor x = use[0];
    for (std::int64_t i = 0; i < std::ssize(starts); ++i) {
        x = x.slice(axes.empty() ? i : axes.at(i), starts[i], ends.at(i), steps.empty() ? 1 : steps.at(i));
    }
    return x;
}

at::Tensor gather(const Use& use) {
    const std::int64_t axis = use.whole("axis", 0);
    if (use[1].dim() == 0) return use[0].select(axis, use[1].item<std::int64_t>());
    return use[0].index_select(axis, use[1].remainder(use[0].size(axis)).to(use[0].device()));
}

at::Tensor unsqueeze(const Use& use) {
    at::Tensor x = use[0];
    for (const std::int64_t axis : use.sides("axes", {}, 1)) x = x.unsqueeze(axis);
    return x;
}

/// With no axes named, all that have one item go but the batch's.
at::Tensor squeeze(const Use& use) {
    Sides rest(std::max<std::int64_t>(use[0].dim() - 1, 0));
    std::iota(rest.begin(), rest.end(), 1);
    return use[0].squeeze(use.sides("axes", rest, 1));
}

at::Tensor reduced(const Use& use, const at::Tensor& x, bool mean) {
    const Sides axes = use.sides("axes", {}, 1);
    const bool keep = use.whole("keepdims", 1) != 0;
    return mean ? x.mean(axes, keep) : x.sum(axes, keep);
}

const std::map<std::string, at::Tensor (*)(const Use&)> operations{
    {"Add", [](const Use& use) { return use[0] + use[1]; }},
    {"AveragePool",
     [](const Use& use) {
         return at::avg_pool2d(use[0], use.sides("kernel_shape"), use.sides("strides", {1, 1}), use.padding(),
                               use.whole("ceil_mode", 0) != 0, use.whole("count_include_pad", 0) != 0);
     }},
    {"BatchNormalization", batch_normalisation},
    {"Clip", clip},
    {"Concat", [](const Use& use) { return at::cat(use.inputs, use.whole("axis", 0)); }},
    {"Conv", convolution},
    {"Div", [](const Use& use) { return use[0].is_floating_point() ? use[0] / use[1] : use[0].div(use[1], "trunc"); }},
    {"Dropout", [](const Use& use) { return use[0]; }},
    {"Expand", [](const Use& use) { return use[0].expand(at::infer_size(use[0].sizes(), use.sides("shape", {}, 1))); }},
    {"Flatten", flatten},
    {"Gather", gather},
    {"Gemm", gemm},
    {"GlobalAveragePool", [](const Use& use) { return use[0].mean({2, 3}, true); }},
    {"HardSigmoid",
     [](const Use& use) { return (use[0] * use.number("alpha", 0.2) + use.number("beta", 0.5)).clamp(0, 1); }},
    {"HardSwish", [](const Use& use) { return at::hardswish(use[0]); }},
    {"Identity", [](const Use& use) { return use[0]; }},
    {"LeakyRelu", [](const Use& use) { return at::leaky_relu(use[0], use.number("alpha", 0.01)); }},
    {"MatMul", [](const Use& use) { return use[0].to(at::kFloat).matmul(use[1].to(at::kFloat)); }},
    {"MaxPool",
     [](const Use& use) {
         return at::max_pool2d(use[0], use.sides("kernel_shape"), use.sides("strides", {1, 1}), use.padding(),
                               use.sides("dilations", {1, 1}), use.whole("ceil_mode", 0) != 0);
     }},
    {"Mul", [](const Use& use) { return use[0] * use[1]; }},
    {"Pad", pad},
    {"Pow", [](const Use& use) { return use[0].to(at::kFloat).pow(use[1]); }},
    {"PRelu", [](const Use& use) { return at::_prelu_kernel(use[0], use[1].to(use[0].scalar_type())); }},
    {"ReduceL2", [](const Use& use) { return reduced(use, use[0].to(at::kFloat).square(), false).sqrt(); }},
    {"ReduceMean", [](const Use& use) { return reduced(use, use[0], true); }},
    {"ReduceSum", [](const Use& use) { return reduced(use, use[0], false); }},
    {"Relu", [](const Use& use) { return use[0].relu(); }},
    {"Reshape", reshape},
    {"Shape", [](const Use& use) { return at::tensor(use.inputs.at(0).sizes()); }},
    {"Sigmoid", [](const Use& use) { return use[0].sigmoid(); }},
    {"Slice", slice},
    {"Sqrt", [](const Use& use) { return use[0].sqrt(); }},
    {"Squeeze", squeeze},
    {"Sub", [](const Use& use) { return use[0] - use[1]; }},
    {"Tanh", [](const Use& use) { return use[0].tanh(); }},
    {"Transpose", [](const Use& use) { return use[0].permute(use.sides("perm", {1, 0})); }},
    {"Unsqueeze", unsqueeze},
};

at::Tensor tensor_of(const OnnxProgram::Constant& constant, at::Device device) {
    const at::Tensor values = at::tensor(constant.values, at::kDouble).view(constant.shape);
    constexpr double endless = 1e18;  // a slice's "to the end" is 2^63 - 1, which no double holds
    if (constant.whole) return values.clamp(-endless, endless).to(at::kLong);
    if (values.dim() == 0) return values.to(at::kFloat);  // on the host, it is a plain number to every device
    return values.to(device, at::kFloat);
}

}  // namespace

OnnxRunner::OnnxRunner(const OnnxProgram& program, const Hardware& hardware)
    : source_(program.source),
      input_(program.input),
      output_(program.output),
      nodes_(program.nodes),
      hardware_(hardware) {
    for (const OnnxProgram::Node& node : nodes_) {
        if (operations.contains(node.operation)) continue;
        throw std::runtime_error(fmt::format(
            "{}: uses the operation {}, which training cannot differentiate; use another recogniser in the loss",
            source_, node.operation));
    }
    for (const auto& [name, constant] : program.constants) constants_[name] = tensor_of(constant, hardware.device);
}

std::vector<at::Tensor> OnnxRunner::values(const at::Tensor& input, const std::vector<std::string>& wanted) const {
    Tensors values = constants_;
    values[input_] = input;
    std::map<std::string, int> readers;
    for (const std::string& name : wanted) ++readers[name];
    for (const OnnxProgram::Node& node : nodes_) {
        for (const std::string& name : node.inputs) ++readers[name];
    }
    for (const OnnxProgram::Node& node : nodes_) {
        const auto refusal = [&](std::string_view cause) {
            return std::runtime_error(
                fmt::format("{}: cannot run the {} that gives `{}`: {}", source_, node.operation, node.output, cause));
        };
        Use use{node, {}, hardware_.precision};
        for (const std::string& name : node.inputs) {
            if (!name.empty() && !values.contains(name)) throw refusal(fmt::format("nothing gives `{}`", name));
            use.inputs.push_back(name.empty() ? at::Tensor() : values[name]);
            if (--readers[name] == 0) values.erase(name);
        }
        try {
            values[node.output] = operations.at(node.operation)(use);
        } catch (const c10::Error& error) {
            throw refusal(error.what_without_backtrace());
        } catch (const std::logic_error& error) {
            throw refusal(error.what());
        }
    }
    std::vector<at::Tensor> results;
    for (const std::string& name : wanted) {
        if (!values.contains(name)) throw std::runtime_error(fmt::format("{}: nothing gives `{}`", source_, name));
        results.push_back(values[name]);
    }
    return results;
}

}  // namespace unshimmer::train
