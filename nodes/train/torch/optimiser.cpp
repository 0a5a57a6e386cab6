#include "nodes/train/torch/optimiser.hpp"

#include <cmath>

namespace unshimmer::train {

namespace {

/// Takes the singular values of each matrix close to 1, by five Newton-Schulz steps.
at::Tensor orthogonalised(const at::Tensor& matrices, at::ScalarType precision) {
    const bool tall = matrices.size(1) > matrices.size(2);
    at::Tensor x = (matrices / (at::linalg_vector_norm(matrices, 2, {1, 2}, true) + 1e-12)).to(precision);
    if (tall) x = x.mT();
    for (int i = 0; i < 5; ++i) {
        const at::Tensor gram = x.bmm(x.mT());
        x = at::baddbmm(x, at::baddbmm(gram, gram, gram, -4.775, 2.0315), x, 3.4445);
    }
    return (tall ? x.mT() : x).to(at::kFloat);
}

}  // namespace

at::Tensor total_of(const Tensors& losses) {
    at::Tensor total;
    for (const auto& [name, loss] : losses) total = total.defined() ? total + loss : loss;
    return total;
}

Optimiser::Optimiser(const network::Weights& weights, const Hardware& hardware, bool muon, const Settings& settings)
    : muon_(muon),
      settings_(settings),
      precision_(hardware.precision),
      parameters_(weights, hardware.device, Parameters::Use::learned),
      momentum_(parameters_.zeros()),
      variance_(parameters_.zeros()) {}

void Optimiser::step(const at::Tensor& loss, double rate, std::int64_t index) {
    const at::Tensor gradient = parameters_.gradient(loss);
    gradient.mul_((gradient.norm() + 1e-6).reciprocal_().mul_(settings_.largest_norm).clamp_max_(1));
    adam_step(gradient, muon_ ? muon_step(gradient, rate) : 0, rate, index);
}

std::int64_t Optimiser::muon_step(const at::Tensor& gradient, double rate) const {
    constexpr double momentum_kept = 0.95, decay = 0.05;
    std::int64_t start = 0;
    for (const Parameters::Stack& stack : parameters_.stacks()) {
        const std::int64_t length = stack.count * stack.rows * stack.columns;
        const auto part = [&](const at::Tensor& flat) {
            return flat.narrow(0, start, length).view({stack.count, stack.rows, stack.columns});
        };
        const at::Tensor momentum = part(momentum_.flat()).lerp_(part(gradient), 1 - momentum_kept);
        const at::Tensor update = orthogonalised(part(gradient).lerp_(momentum, momentum_kept), precision_);
        const double as_large_as_adam = 0.2 * std::sqrt(std::max(stack.rows, stack.columns));
        part(parameters_.flat()).mul_(1 - rate * decay).sub_(update, rate * as_large_as_adam);
        start += length;
    }
    return start;
}

void Optimiser::adam_step(const at::Tensor& gradient, std::int64_t start, double rate, std::int64_t index) const {
    constexpr double beta2 = 0.99;
    const auto part = [&](const at::Tensor& flat) { return flat.slice(0, start); };
    const at::Tensor slope = part(gradient);
    const at::Tensor momentum = part(momentum_.flat()).lerp_(slope, 1 - settings_.beta1);
    const at::Tensor variance = part(variance_.flat()).mul_(beta2).addcmul_(slope, slope, 1 - beta2);
    const at::Tensor deviation = variance.sqrt().div_(std::sqrt(1 - std::pow(beta2, index))).add_(1e-8);
    part(parameters_.flat()).addcdiv_(momentum, deviation, -rate / (1 - std::pow(settings_.beta1, index)));
}

void Optimiser::add_to(State& state, const std::string& name) const {
    state.emplace(name, parameters_);
    state.emplace(name + "_momentum", momentum_);
    state.emplace(name + "_variance", variance_);
}

}  // namespace unshimmer::train
