#include "lib/train/torch/interpreter.hpp"

#include <algorithm>
#include <unordered_map>

namespace unshimmer::train {

namespace {

using network::Operation;
using network::Term;
using Sides = std::vector<std::int64_t>;

/// A convolution whose gradient is made of ordinary layers. libtorch's own second derivative convolves with kernels as
/// large as the feature maps, which is many times slower.
struct TwiceDifferentiable : torch::autograd::Function<TwiceDifferentiable> {
    static at::Tensor forward(torch::autograd::AutogradContext* context, const at::Tensor& x, const at::Tensor& weight,
                              std::int64_t stride, std::int64_t padding) {
        context->save_for_backward({x, weight});
        context->saved_data["stride"] = stride;
        context->saved_data["padding"] = padding;
        return at::conv2d(x, weight, {}, stride, padding);
    }

    static std::vector<at::Tensor> backward(torch::autograd::AutogradContext* context, std::vector<at::Tensor> given) {
        const std::vector<at::Tensor> saved = context->get_saved_variables();
        const at::Tensor &x = saved[0], &weight = saved[1];
        const at::Tensor gradient = given[0].contiguous(at::MemoryFormat::ChannelsLast);
        const std::int64_t stride = context->saved_data["stride"].toInt();
        const std::int64_t padding = context->saved_data["padding"].toInt();
        std::vector<at::Tensor> gradients(4);
        if (context->needs_input_grad(0)) {
            const auto left_over = [&](int axis) { return (x.size(axis) + 2 * padding - weight.size(axis)) % stride; };
            gradients[0] = at::conv_transpose2d(gradient, weight, {}, stride, padding, {left_over(2), left_over(3)});
        }
        if (context->needs_input_grad(1)) {
            gradients[1] = std::get<1>(at::convolution_backward(gradient, x, weight, std::nullopt, {stride, stride},
                                                                {padding, padding}, {1, 1}, false, {0, 0}, 1,
                                                                {false, true, false}));
        }
        return gradients;
    }
};

bool is_arithmetic(const Term& term) {
    const Operation operation = term->operation;
    return operation == Operation::add || operation == Operation::subtract || operation == Operation::multiply;
}

/// Whether the term's result is a new tensor that its own gradient does not need, so that a reader may write over it.
bool is_disposable(const Term& term) { return is_arithmetic(term) || term->operation == Operation::convolution; }

std::optional<float> number_in(const Term& term) {
    if (term->operation == Operation::reshape) return number_in(term->operands[0]);
    if (term->operation != Operation::constant || network::count_of(term.shape()) != 1) return std::nullopt;
    return term->value.values()[0];
}

/// Whether this is x * sigmoid(x), which libtorch does in one pass.
bool is_silu(const Term& term) {
    return term->operation == Operation::multiply && term->operands[1]->operation == Operation::sigmoid &&
           &*term->operands[1]->operands[0] == &*term->operands[0];
}

at::Tensor padded(const at::Tensor& x, const network::Shape& shape) {
    Sides amounts;
    for (std::int64_t axis = x.dim() - 1; axis >= 0; --axis)
        amounts.insert(amounts.end(), {0, shape[axis] - x.size(axis)});
    return at::constant_pad_nd(x, amounts);
}

}  // namespace

/// One graph, as instructions in order. Each one's result has its index.
class Interpreter::Program {
public:
    Program(const network::Graph& graph, const Hardware& hardware, Derivatives derivatives)
        : hardware_(hardware), derivatives_(derivatives) {
        for (const Term& input : graph.inputs) compile(input);
        for (const auto& [name, output] : graph.outputs) {
            outputs_.push_back(compile(output));
            ++instructions_[outputs_.back()].readers;
        }
        for (Instruction& instruction : instructions_) arrange(instruction);
    }

    std::vector<at::Tensor> run(const Tensors& parameters, const std::vector<at::Tensor>& inputs) const {
        std::vector<at::Tensor> values = inputs;
        std::vector<int> unread;
        unread.reserve(instructions_.size());
        for (const Instruction& instruction : instructions_) unread.push_back(instruction.readers);
        for (const Instruction& instruction : std::span(instructions_).subspan(inputs.size())) {
            std::vector<at::Tensor> operands;
            operands.reserve(instruction.operands.size());
            for (const std::size_t operand : instruction.operands) {
                operands.push_back(--unread[operand] > 0 ? values[operand] : std::move(values[operand]));
            }
            if (!instruction.leaders.empty()) give_one_type(instruction, operands);
            values.push_back(evaluate(instruction, operands, parameters));
        }
        std::vector<at::Tensor> outputs;
        outputs.reserve(outputs_.size());
        for (const std::size_t output : outputs_) outputs.push_back(values[output]);
        return outputs;
    }

private:
    struct Instruction {
        Term term;
        std::vector<std::size_t> operands;
        at::Tensor constant;  ///< also the second operand of arithmetic, where that is a number
        bool varies = false;  ///< with the inputs
        int readers = 0;
        bool in_place = false;             ///< on its first operand
        std::vector<std::size_t> leaders;  ///< which of the operands decide the type
    };

    std::size_t compile(const Term& term) {
        if (const auto known = indices_.find(&*term); known != indices_.end()) return known->second;
        Instruction instruction{.term = term, .varies = term->operation == Operation::input};
        if (term->operation == Operation::constant) instruction.constant = to_torch(term->value).to(hardware_.device);
        std::span<const Term> operands = term->operands;
        const auto number = is_arithmetic(term) ? number_in(operands[1]) : std::nullopt;
        if (number) instruction.constant = at::scalar_tensor(*number);
        if (number || is_silu(term)) operands = operands.first(1);
        for (const Term& operand : operands) {
            Instruction& source = instructions_[instruction.operands.emplace_back(compile(operand))];
            ++source.readers;
            instruction.varies = instruction.varies || source.varies;
        }
        instructions_.push_back(std::move(instruction));
        return indices_[&*term] = instructions_.size() - 1;
    }

    /// Decides, once all readers are known, what may be written over and which operands lead.
    void arrange(Instruction& instruction) const {
        std::vector<std::size_t>& operands = instruction.operands;
        const auto is_spare = [&](std::size_t index) {
            const Instruction& source = instructions_[index];
            return is_disposable(source.term) && source.readers == 1 && source.term.shape() == instruction.term.shape();
        };
        const auto rank = [&](std::size_t index) {
            const Instruction& source = instructions_[index];
            const network::Shape& shape = source.term.shape();
            return std::pair(source.varies, network::count_of(shape) / (shape.empty() ? 1 : shape[0]));
        };
        const Operation operation = instruction.term->operation;
        // The result takes its layout in memory from the first operand.
        if (operands.size() == 2 && (operation == Operation::add || operation == Operation::multiply)) {
            std::ranges::stable_sort(operands, std::greater(),
                                     [&](std::size_t index) { return std::pair(is_spare(index), rank(index)); });
        }
        instruction.in_place = !operands.empty() && is_spare(operands[0]);
        if (operands.size() < 2 || (!is_arithmetic(instruction.term) && operation != Operation::concatenate)) return;
        const auto highest = rank(std::ranges::max(operands, {}, rank));
        for (std::size_t i = 0; i < operands.size(); ++i) {
            if (rank(operands[i]) == highest) instruction.leaders.push_back(i);
        }
    }

    static void give_one_type(const Instruction& instruction, std::vector<at::Tensor>& operands) {
        at::ScalarType type = operands[instruction.leaders[0]].scalar_type();
        for (const std::size_t leader : instruction.leaders)
            type = at::promote_types(type, operands[leader].scalar_type());
        for (at::Tensor& operand : operands) operand = operand.to(type);
    }

    at::Tensor convolution(const std::vector<at::Tensor>& operands, int stride, int padding) const {
        const auto prepared = [&](const at::Tensor& tensor) {
            return tensor.to(hardware_.precision, false, false, at::MemoryFormat::ChannelsLast);
        };
        const at::Tensor x = prepared(operands[0]), weight = prepared(operands[1]);
        const at::Tensor bias = operands.size() > 2 ? operands[2].to(hardware_.precision) : at::Tensor();
        if (derivatives_ == Derivatives::once) return at::conv2d(x, weight, bias, stride, padding);
        const at::Tensor y = TwiceDifferentiable::apply(x, weight, stride, padding);
        return bias.defined() ? y.add_(bias.view({1, -1, 1, 1})) : y;
    }

    at::Tensor evaluate(const Instruction& instruction, std::vector<at::Tensor>& operands,
                        const Tensors& parameters) const {
        const Term::Definition& term = *instruction.term;
        if (term.operation == Operation::parameter) return parameters.at(term.name);
        if (term.operation == Operation::constant) return instruction.constant;
        const std::vector<int>& settings = term.settings;
        const bool in_place = instruction.in_place;
        at::Tensor& x = operands.at(0);
        const at::Tensor& y = operands.size() > 1 ? operands[1] : instruction.constant;
        switch (term.operation) {
            case Operation::add:
                return in_place ? x.add_(y) : x + y;
            case Operation::subtract:
                return in_place ? x.sub_(y) : x - y;
            case Operation::multiply:
                return y.defined() ? x * y : at::silu(x);
            case Operation::power:
                return x.to(at::kFloat).pow(term.number);
            case Operation::log:
                return x.to(at::kFloat).log();
            case Operation::tanh:
                return in_place ? x.tanh_() : x.tanh();
            case Operation::sigmoid:
                return x.sigmoid();
            case Operation::relu:
                return in_place ? x.relu_() : x.relu();
            case Operation::leaky_relu:
                return in_place && term.number > 0 ? at::leaky_relu_(x, term.number) : at::leaky_relu(x, term.number);
            case Operation::convolution:
                return convolution(operands, settings[0], settings[1]);
            case Operation::linear:
                return at::linear(x.to(at::kFloat), y, operands.size() > 2 ? operands[2] : at::Tensor());
            case Operation::max_pool:
                return at::max_pool2d(x, settings[0], settings[1]);
            case Operation::average_pool:
                return at::avg_pool2d(x, settings[0], settings[1]);
            case Operation::upsample:
                return at::upsample_nearest2d(x, {term.shape[2], term.shape[3]});
            case Operation::pixel_shuffle:
                return at::pixel_shuffle(x, settings[0]);
            case Operation::sum:
                return x.sum(Sides(settings.begin(), settings.end()), true).to(at::kFloat);
            case Operation::reshape:
                return x.reshape(Sides(term.shape.begin(), term.shape.end()));
            case Operation::channels_first:
                return x.permute({0, 3, 1, 2});
            case Operation::slice:
                return x.narrow(settings[0], settings[1], term.shape[settings[0]]);
            case Operation::concatenate:
                return at::cat(operands, settings[0]);
            case Operation::pad:
                return padded(x, term.shape);
            case Operation::input:
            case Operation::parameter:
            case Operation::constant:
                break;
        }
        throw std::logic_error("a graph reads an input that it does not list");
    }

    Hardware hardware_;
    Derivatives derivatives_;
    std::vector<Instruction> instructions_;  ///< the inputs come first
    std::unordered_map<const Term::Definition*, std::size_t> indices_;
    std::vector<std::size_t> outputs_;
};

Interpreter::Interpreter(Builder build, Hardware hardware, Derivatives derivatives)
    : build_(std::move(build)), hardware_(hardware), derivatives_(derivatives) {}

std::vector<at::Tensor> Interpreter::operator()(const Tensors& parameters, const std::vector<at::Tensor>& inputs) {
    const network::Shape shape = shape_of(inputs.at(0));
    std::shared_ptr<const Program>& program = programs_[shape];
    if (!program) program = std::make_shared<const Program>(build_(shape), hardware_, derivatives_);
    return program->run(parameters, inputs);
}

}  // namespace unshimmer::train
