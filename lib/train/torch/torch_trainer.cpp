#include "lib/train/torch/torch_trainer.hpp"

#include <fmt/format.h>

namespace unshimmer::train {

namespace {

/// Runs libtorch's code on this thread. Its errors lose their stack traces.
auto computing(const auto& work) {
    const ComputingThread thread;
    try {
        return work();
    } catch (const c10::OutOfMemoryError& error) {
        throw std::runtime_error(fmt::format("use a smaller batch: {}", error.what_without_backtrace()));
    } catch (const c10::Error& error) {
        throw std::runtime_error(fmt::format("libtorch: {}", error.what_without_backtrace()));
    }
}

/// The graph's tensors that are frozen, or else the others.
network::Weights part_of(const network::Graph& graph, const network::Weights& weights, std::string_view frozen_prefix,
                         bool frozen) {
    network::Weights part = named_by(graph, weights);
    std::erase_if(part.tensors, [&](const auto& named) {
        return frozen != (!frozen_prefix.empty() && named.first.starts_with(frozen_prefix));
    });
    return part;
}

}  // namespace

TorchTrainer::TorchTrainer(const Basics& basics, const network::Graph& graph, const network::Weights& first,
                           Optimiser::Settings settings, std::string_view frozen_prefix)
    : hardware_(Hardware::named(basics.device, basics.precision)),
      seed_(basics.seed),
      optimiser_(part_of(graph, first, frozen_prefix, false), hardware_, basics.muon, settings),
      averaging_(basics.averaging),
      average_(optimiser_.parameters().clone()) {
    const Parameters fixed(part_of(graph, first, frozen_prefix, true), hardware_.device, Parameters::Use::kept);
    current_ = averaged_ = fixed.tensors();
    current_.merge(Tensors(optimiser_.parameters().tensors()));
    averaged_.merge(Tensors(average_.tensors()));
    optimiser_.add_to(state_, "network");
    state_.emplace("average", average_);
    state_.emplace("frozen", fixed);
}

void TorchTrainer::step(const Batch& batch, const Step& step) {
    computing([&] { learn(batch, step); });
}

void TorchTrainer::tally(const Tensors& losses) {
    for (const auto& [name, loss] : losses) {
        auto& [sum, count] = tallies_[name];
        sum = count++ == 0 ? loss.detach() : sum + loss.detach();
    }
}

void TorchTrainer::descend(const Tensors& losses, const Step& step) {
    tally(losses);
    optimiser_.step(total_of(losses), step.rate);
    // Early on the average follows quickly, so that it soon forgets the first weights.
    const double followed = std::max(1 - averaging_, 5 / (static_cast<double>(step.index) + 4));
    average_.flat().lerp_(optimiser_.parameters().flat(), followed);
}

Figures TorchTrainer::take_losses() {
    return computing([&] {
        Figures means;
        for (const auto& [name, tally] : std::exchange(tallies_, {})) {
            means[name] = tally.first.item<double>() / tally.second;
        }
        return means;
    });
}

Review TorchTrainer::review(std::span<const Batch> held_out) {
    const at::NoGradGuard no_gradients;
    return computing([&] { return examine(held_out); });
}

network::Weights TorchTrainer::state() const {
    network::Weights weights;
    for (const auto& [name, parameters] : state_) parameters.save(weights, name + '/');
    return weights;
}

void TorchTrainer::restore(const network::Weights& state) {
    for (const auto& [name, tensor] : state.tensors) {
        const std::size_t slash = name.find('/');
        const auto set = state_.find(name.substr(0, slash));
        if (set == state_.end() || !set->second.tensors().contains(name.substr(slash + 1))) {
            throw std::runtime_error(
                fmt::format("{}: has a tensor `{}`, and this training has none", state.source, name));
        }
    }
    for (const auto& [name, parameters] : state_) parameters.load(state, name + '/');
}

network::Weights TorchTrainer::result() const {
    network::Weights weights;
    average_.save(weights);
    state_.at("frozen").save(weights);
    complete(weights);
    return weights;
}

void Means::add(const std::string& name, const at::Tensor& mean, std::int64_t items) {
    sums_[name] += mean.item<double>() * static_cast<double>(items);
    counts_[name] += static_cast<double>(items);
}

Figures Means::figures() const {
    Figures means = sums_;
    for (auto& [name, mean] : means) mean /= counts_.at(name);
    return means;
}

at::Tensor psnr(const at::Tensor& pictures, const at::Tensor& references) {
    const at::Tensor squared_error = ((pictures.clamp(-1, 1) - references) / 2).square().mean({1, 2, 3});
    return -10 * squared_error.clamp_min(1e-10).log10().mean();
}

void expect_size(const network::Weights& weights, int found_px, int size_px) {
    if (found_px == size_px) return;
    throw std::runtime_error(fmt::format("{0}: is for pictures of {1} px, and `size` is {2}; use --set size={1}",
                                         weights.source, found_px, size_px));
}

void unshimmer_make_trainer(const Basics& basics, const Recipe& recipe, std::unique_ptr<Trainer>& made) {
    prepare_process(basics.threads);
    made = computing([&] { return std::visit([&](const auto& kind) { return make_trainer(basics, kind); }, recipe); });
}

}  // namespace unshimmer::train
