#include "lib/pairs/epochs.hpp"

#include <algorithm>
#include <unshimmer/seed.hpp>

#include "lib/pairs/dice.hpp"

namespace unshimmer::pairs {

Epochs::Epochs(std::vector<double> weights, std::uint64_t seed) : ends_(std::move(weights)), seed_(seed) {
    const double lightest = std::ranges::min(ends_);
    double total = 0;
    for (double& end : ends_) end = total += end / lightest;
    length_ = static_cast<std::int64_t>(std::ceil(total));
    for (double& end : ends_) end *= static_cast<double>(length_) / total;
}

std::size_t Epochs::at(std::int64_t number) {
    if (number / length_ != epoch_) deal(number / length_);
    return order_[number % length_];
}

/// Systematic sampling, and then Fisher and Yates's shuffle.
void Epochs::deal(std::int64_t epoch) {
    Dice dice(mix_seed(seed_, epoch));
    const double offset = dice.uniform();
    order_.resize(length_);
    for (std::size_t i = 0, example = 0; i < order_.size(); ++i) {
        while (example + 1 < ends_.size() && ends_[example] <= static_cast<double>(i) + offset) ++example;
        order_[i] = example;
    }
    for (std::size_t left = order_.size(); left > 1; --left) std::swap(order_[left - 1], order_[dice.below(left)]);
    epoch_ = epoch;
}

std::vector<bool> held_out_of(std::span<const std::string> names, std::size_t most) {
    std::vector<std::pair<std::uint64_t, std::size_t>> lots;
    for (const std::string& name : names) {
        const auto mix = [](std::uint64_t lot, unsigned char letter) { return mix_seed(lot, letter); };
        lots.emplace_back(std::accumulate(name.begin(), name.end(), std::uint64_t{0}, mix), lots.size());
    }
    std::ranges::sort(lots);
    std::vector<bool> held_out(names.size());
    for (std::size_t i = 0; i < std::min(most, names.size() / 6); ++i) held_out[lots[i].second] = true;
    return held_out;
}

}  // namespace unshimmer::pairs
