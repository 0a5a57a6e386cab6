#include "lib/train/torch/whitening.hpp"

#include "lib/train/torch/optimiser.hpp"

namespace unshimmer::train {

namespace {

/// A direction's steps go as its variance to the power -2/3, which is a little short of undoing it, and stop growing
/// below this share of the mean variance.
constexpr double exponent = -1.0 / 3, damping = 0.02;

constexpr double bias_share = 0.3;

/// For each convolution, its input under the layer's name, and then its output.
network::Graph probes_of(const network::Graph& graph) {
    network::Graph probes{graph.inputs};
    for (const network::Term& term : graph.terms()) {
        if (term->operation != network::Operation::convolution) continue;
        const std::string& weight = term->operands[1]->name;
        probes.outputs.emplace_back(weight.substr(0, weight.rfind('.')), term->operands[0]);
        probes.outputs.emplace_back(weight, term);
    }
    return probes;
}

network::Weights blank_state(const network::Graph& probes) {
    network::Weights zeros;
    for (std::size_t i = 0; i < probes.outputs.size(); i += 2) {
        const auto& [name, input] = probes.outputs[i];
        Moments::declare(zeros, name, input.side(1));
        zeros.tensors[name + ".variance"] = network::Tensor({2}, 0);  // of the output: a sum, and its count
        zeros.tensors[name + ".centre"] = network::Tensor({input.side(1)}, 0);
        zeros.tensors[name + ".basis"] = network::Tensor({input.side(1), input.side(1)}, 0);
        zeros.tensors[name + ".reach"] = network::Tensor({1}, 0);
    }
    return zeros;
}

at::Tensor rows_of(const at::Tensor& map) { return map.permute({0, 2, 3, 1}).flatten(0, 2).to(at::kFloat); }

}  // namespace

Moments::Moments(const Parameters& kept, const std::string& name)
    : count(kept.tensors().at(name + ".count")),
      sum(kept.tensors().at(name + ".sum")),
      products(kept.tensors().at(name + ".products")) {}

void Moments::declare(network::Weights& zeros, const std::string& name, int length) {
    zeros.tensors[name + ".count"] = network::Tensor({1}, 0);
    zeros.tensors[name + ".sum"] = network::Tensor({length}, 0);
    zeros.tensors[name + ".products"] = network::Tensor({length, length}, 0);
}

void Moments::add(const at::Tensor& rows) const {
    count.add_(rows.size(0));
    sum.add_(rows.sum(0));
    products.addmm_(rows.t(), rows);
}

std::pair<at::Tensor, at::Tensor> Moments::main_directions() const {
    const auto [variances, directions] = at::linalg_eigh((products / count - mean().outer(mean())).cpu());
    return {variances.clamp_min(0).to(sum.device()), directions.to(sum.device())};
}

Whitening::Whitening(const Interpreter::Builder& build, const network::Weights& first, const Hardware& hardware)
    : first_(Parameters(named_by(build({1}), first), hardware.device, Parameters::Use::kept).tensors()),
      state_(blank_state(probes_of(build({1}))), hardware.device, Parameters::Use::kept),
      probes_([build](const network::Shape& shape) { return probes_of(build(shape)); }, hardware) {
    const network::Graph probes = probes_of(build({1}));
    for (std::size_t i = 0; i < probes.outputs.size(); i += 2) layers_.push_back(probes.outputs[i].first);
}

void Whitening::survey(const at::Tensor& input) {
    const at::NoGradGuard no_gradients;
    const std::vector<at::Tensor> maps = probes_(first_, {input});
    for (std::size_t i = 0; i < layers_.size(); ++i) {
        Moments(state_, layers_[i]).add(rows_of(maps[2 * i]));
        const at::Tensor& variance = state_.tensors().at(layers_[i] + ".variance");
        variance[0].add_(rows_of(maps[2 * i + 1]).var(at::IntArrayRef{0}, /*unbiased=*/false).mean());
        variance[1].add_(1);
    }
}

void Whitening::settle(const std::function<double(const std::string&)>& expected) const {
    for (const std::string& layer : layers_) {
        const auto kept = [&](const char* part) { return state_.tensors().at(layer + part); };
        const Moments input(state_, layer);
        const auto [variances, directions] = input.main_directions();
        const at::Tensor usual = variances.mean() + 1e-12;
        const double measured = std::sqrt((kept(".variance")[0] / kept(".variance")[1]).item<double>());
        const double deviation = measured > 0 ? measured : expected(layer);
        const at::Tensor& weight = first_.at(layer + ".weight");
        const double scale = deviation / muon_gain(weight.size(0), weight[0].numel());
        kept(".basis").copy_((directions * (variances / usual + damping).pow(exponent)).mm(directions.t()) * scale *
                             usual.rsqrt());
        kept(".centre").copy_(input.mean());
        kept(".reach").fill_(bias_share * deviation);
    }
}

Tensors Whitening::weights(const Tensors& changes) const {
    Tensors tensors = first_;
    for (const std::string& layer : layers_) {
        const auto kept = [&](const char* part) { return state_.tensors().at(layer + part); };
        const at::Tensor change = changes.at(layer + ".weight").permute({0, 2, 3, 1}).matmul(kept(".basis"));
        at::Tensor &weight = tensors[layer + ".weight"], &bias = tensors[layer + ".bias"];
        weight = weight + change.permute({0, 3, 1, 2});
        bias = bias + changes.at(layer + ".bias") * kept(".reach") - change.sum({1, 2}).mv(kept(".centre"));
    }
    return tensors;
}

}  // namespace unshimmer::train
