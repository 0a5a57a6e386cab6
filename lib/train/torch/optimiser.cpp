#include "lib/train/torch/optimiser.hpp"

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
      variance_(parameters_.zeros()),
      usual_length_({"", {{"mean", network::Tensor({1}, 5)}}}, hardware.device, Parameters::Use::kept),
      bias_({"", {{"left", network::Tensor({2}, 1)}}}, at::kCPU, Parameters::Use::kept) {}

void Optimiser::step(const at::Tensor& loss, double rate) {
    const at::Tensor gradient = parameters_.gradient(loss);
    if (settings_.clips) clip(gradient);
    adam_step(gradient, muon_ ? muon_step(gradient, rate) : 0, rate);
}

void Optimiser::clip(const at::Tensor& gradient) const {
    const at::Tensor length = gradient.norm() + 1e-12;
    const at::Tensor allowed = at::minimum(2 * usual_length_.flat(), length);
    gradient.mul_(allowed / length);
    usual_length_.flat().lerp_(allowed, 0.02);
}

std::int64_t Optimiser::muon_step(const at::Tensor& gradient, double rate) const {
    constexpr double decay = 0.05;
    const double momentum_kept = settings_.beta1 > 0 ? 0.95 : 0;
    std::int64_t start = 0;
    for (const Parameters::Stack& stack : parameters_.stacks()) {
        const std::int64_t length = stack.count * stack.rows * stack.columns;
        const auto part = [&](const at::Tensor& flat) {
            return flat.narrow(0, start, length).view({stack.count, stack.rows, stack.columns});
        };
        const at::Tensor momentum = part(momentum_.flat()).lerp_(part(gradient), 1 - momentum_kept);
        const at::Tensor update = orthogonalised(part(gradient).lerp_(momentum, momentum_kept), precision_);
        part(parameters_.flat()).mul_(1 - rate * decay).sub_(update, rate * muon_gain(stack.rows, stack.columns));
        start += length;
    }
    return start;
}

void Optimiser::adam_step(const at::Tensor& gradient, std::int64_t start, double rate) const {
    constexpr double beta2 = 0.99;
    auto* const left = bias_.flat().data_ptr<float>();
    left[0] *= settings_.beta1;
    left[1] *= beta2;
    const auto part = [&](const at::Tensor& flat) { return flat.slice(0, start); };
    const at::Tensor slope = part(gradient);
    const at::Tensor momentum = part(momentum_.flat()).lerp_(slope, 1 - settings_.beta1);
    const at::Tensor variance = part(variance_.flat()).mul_(beta2).addcmul_(slope, slope, 1 - beta2);
    const at::Tensor deviation = variance.sqrt().div_(std::sqrt(1 - left[1])).add_(1e-8);
    part(parameters_.flat()).addcdiv_(momentum, deviation, -rate / (1 - left[0]));
}

void Optimiser::add_to(State& state, const std::string& name) const {
    state.emplace(name, parameters_);
    state.emplace(name + "_momentum", momentum_);
    state.emplace(name + "_variance", variance_);
    state.emplace(name + "_gradient_length", usual_length_);
    state.emplace(name + "_bias", bias_);
}

}  // namespace unshimmer::train
