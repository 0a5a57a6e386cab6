#include "lib/network/models/untrained.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <opencv2/core.hpp>
#include <random>
#include <stdexcept>

#include "lib/network/models/generator.hpp"

namespace unshimmer::network {

namespace {

constexpr int tiny_width = 16;

/// How often 8 px is doubled to give this size.
int doublings(int size_px, Build build) {
    const bool tiny = build == Build::tiny;
    if (size_px < (tiny ? 32 : 128) || size_px > 512 || !std::has_single_bit(static_cast<unsigned>(size_px))) {
        throw std::invalid_argument(fmt::format("size: {} is not {}128, 256 or 512", size_px, tiny ? "32, 64, " : ""));
    }
    return std::countr_zero(static_cast<unsigned>(size_px / 8));
}

Tensor drawn(const Shape& shape, const Initial& initial, const std::string& name, std::uint64_t seed) {
    std::vector<std::uint32_t> words{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)};
    words.insert(words.end(), name.begin(), name.end());
    std::seed_seq sequence(words.begin(), words.end());
    cv::RNG random(std::mt19937_64{sequence}());

    Tensor tensor(shape);
    random.fill(tensor.row(), cv::RNG::NORMAL, initial.mean, initial.deviation);
    if (initial.first) tensor.values()[0] = *initial.first;
    return tensor;
}

Tensor mean_latent(const Weights& prior, const PriorLayout& layout, std::uint64_t seed) {
    constexpr int samples = 1024;
    const Graph whole = prior_graph(layout, samples);
    const Network mapping(Graph{whole.inputs, {whole.outputs.at(1)}}, prior, Backend::opencv);
    const Tensor latents = mapping.run({drawn(whole.inputs[0].shape(), {.deviation = 1}, "noise", seed)}).at(0);
    const Tensor mean({latents.shape()[1]});
    cv::reduce(latents.row().reshape(1, samples), mean.row(), 0, cv::REDUCE_AVG);
    return mean;
}

}  // namespace

PriorLayout prior_layout(int size_px, Build build) {
    const int levels = doublings(size_px, build);
    if (build == Build::tiny) return {std::vector<int>(levels + 1, tiny_width), tiny_width, 2};
    if (size_px == 128) return {{192, 192, 128, 64, 32}, 128, 4};
    if (size_px == 256) return {{256, 256, 192, 128, 96, 48}, 128, 4};
    return {{384, 384, 256, 192, 128, 64, 32}, 256, 4};
}

DenoiserLayout denoiser_layout(int size_px, Build build) {
    const int stages = std::max(3, doublings(size_px, build));
    if (build == Build::tiny) {
        return {size_px, tiny_width, std::vector<int>(stages, tiny_width), std::vector<int>(stages, 1)};
    }
    if (size_px == 128) return {size_px, 128, {32, 64, 128, 192}, {1, 1, 2, 2}};
    if (size_px == 256) return {size_px, 128, {48, 96, 192, 256, 256}, {1, 1, 2, 2, 1}};
    return {size_px, 128, {48, 96, 128, 192, 256, 384}, {1, 1, 2, 2, 2, 2}};
}

LttGanLayout lttgan_layout(const PriorLayout& prior, int forks) {
    if (forks < 0 || forks > prior.levels()) {
        throw std::invalid_argument(fmt::format("forks: {} is outside 0 to {}, the generator's levels at {} px", forks,
                                                prior.levels(), prior.size_px()));
    }
    return {prior.widths, prior.style_width, forks};
}

DetectorLayout detector_layout(Build build) {
    if (build == Build::tiny) return {tiny_width, std::vector<int>(3, tiny_width), {1, 1, 1}};
    return {32, {48, 64, 96}, {1, 2, 2}};
}

FilterLayout filter_layout(Build build) {
    if (build == Build::tiny) return {std::vector<int>(3, tiny_width)};
    return {{32, 48, 64, 96}};
}

CriticLayout critic_layout(Build build) {
    if (build == Build::tiny) return {{2, {tiny_width, tiny_width}}, {8, {tiny_width}}, {8, {tiny_width}}};
    return {{2, {32, 64, 96}}, {8, {48, 96}}, {8, {64, 96}}};
}

CriticLayout projected_critic_layout(const std::vector<Shape>& views, Build build) {
    CriticLayout layout;
    for (const Shape& view : views) {
        std::vector<int>& widths = layout.emplace_back(1).widths;
        for (int side = view[2] / 2; widths.empty() || side >= 4; side /= 2)
            widths.push_back(build == Build::tiny ? tiny_width : std::clamp(1024 / side, 64, 192));
    }
    return layout;
}

Weights initial_weights(const Graph& graph, std::uint64_t seed) {
    Weights weights{"the initial weights"};
    for (const Term& term : graph.terms()) {
        if (term->operation != Operation::parameter) continue;
        weights.tensors[term->name] = drawn(term.shape(), term->initial, term->name, seed);
    }
    return weights;
}

Weights initial_weights_on(const Weights& prior, int forks, std::uint64_t seed) {
    constexpr double weakening = 0.1;
    const PriorLayout layout = PriorLayout::of(prior);
    Weights weights = initial_weights(lttgan_graph(lttgan_layout(layout, forks), forks), seed);
    for (auto& [name, tensor] : weights.tensors) {
        if (name.starts_with(generator_prefix)) tensor = prior.at(name);
        if (name.starts_with("head.")) tensor.row() *= weakening;
    }
    weights.tensors["styles.bias"] = mean_latent(prior, layout, seed);
    weights.tensors["carry"] = Tensor({1}, 0);
    return weights;
}

}  // namespace unshimmer::network
