#pragma once

#include "lib/train/recipe.hpp"
#include "lib/train/torch/optimiser.hpp"

namespace unshimmer::train {

/// What the trainers share: the network that learns, its moving average, the tally of losses, and the state.
class TorchTrainer : public Trainer {
public:
    void step(const Batch& batch, const Step& step) final;
    Figures take_losses() final;
    Review review(std::span<const Batch> held_out) final;
    network::Weights state() const final;
    void restore(const network::Weights& state) final;
    network::Weights result() const final;
    std::string hardware() const final { return hardware_.description(); }

protected:
    /// Of `first`, the tensors that `graph` names are taken. Those whose names start with `frozen_prefix` never change.
    TorchTrainer(const Basics& basics, const network::Graph& graph, const network::Weights& first,
                 Optimiser::Settings settings = Optimiser::usual, std::string_view frozen_prefix = "");

    virtual void learn(const Batch& batch, const Step& step) = 0;

    /// No gradients are recorded during this.
    virtual Review examine(std::span<const Batch> held_out) = 0;

    /// What the result holds besides the network.
    virtual void complete(network::Weights&) const {}

    /// Tallies the losses, takes a step down their sum, and moves the average.
    void descend(const Tensors& losses, const Step& step);
    void tally(const Tensors& losses);

    Hardware hardware_;
    std::uint64_t seed_;
    Optimiser optimiser_;
    State state_;
    Tensors current_, averaged_;  ///< all the network's tensors, frozen ones too

private:
    double averaging_;
    Parameters average_;
    std::map<std::string, std::pair<at::Tensor, int>> tallies_;  ///< each loss's sum and count
};

/// The mean of each figure over the items of several batches.
class Means {
public:
    /// Adds a figure's mean over `items` items.
    void add(const std::string& name, const at::Tensor& mean, std::int64_t items);
    Figures figures() const;

private:
    Figures sums_, counts_;
};

/// The mean over a batch of each picture's PSNR, in decibels.
at::Tensor psnr(const at::Tensor& pictures, const at::Tensor& references);

/// Throws unless weights that are `found_px` across suit the parameter `size`.
void expect_size(const network::Weights& weights, int found_px, int size_px);

std::unique_ptr<Trainer> make_trainer(const Basics& basics, const PriorRecipe& recipe);
std::unique_ptr<Trainer> make_trainer(const Basics& basics, const LttGanRecipe& recipe);
std::unique_ptr<Trainer> make_trainer(const Basics& basics, const DenoiserRecipe& recipe);
std::unique_ptr<Trainer> make_trainer(const Basics& basics, const DetectorRecipe& recipe);
std::unique_ptr<Trainer> make_trainer(const Basics& basics, const FilterRecipe& recipe);
std::unique_ptr<Trainer> make_trainer(const Basics& basics, const RecogniserRecipe& recipe);

}  // namespace unshimmer::train
