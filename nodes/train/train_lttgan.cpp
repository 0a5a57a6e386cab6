#include <fmt/format.h>

#include "loss_network_params.hpp"
#include "sink.hpp"

namespace unshimmer::train {
namespace {

using Distance = LttGanRecipe::Distance;
using Losses = LttGanRecipe::Losses;

Losses losses_of(const std::string& preset) {
    if (preset == "paper") return {.pixel = 0, .contextual = 1, .identity = 10, .perceptual = 0.1, .adversarial = 1};
    if (preset == "recipe") return {};
    return {.identity = 0.25, .perceptual = 0, .lpips = 0.9, .adversarial = 0.035, .adversarial_from = 0.3};
}

/// Trains LTT-GAN to make each face's `clean` picture from its degraded `crop`.
///
/// On its own it trains the generator too, against a small critic. Given a `prior`, it keeps that one's generator
/// frozen and goes on training its discriminator, as Mei and Patel do.
struct TrainLttGan : Sink {
    static constexpr auto name = "train-lttgan";
    static constexpr auto help = "Trains LTT-GAN, with its generator or on a frozen prior.";

    using Weight = Param<std::optional<double>>;

    SizeParam size;
    Param<std::optional<int>> forks{"forks", std::nullopt, {0, 5}, "how many levels fork; by default 3, or as `start`"};
    Param<std::optional<std::string>> prior{"prior", std::nullopt, "weights from `train-prior`: a name, or a file"};
    Param<std::string> preset{"preset", "recipe", one_of("recipe", "lpips", "paper"),
                              "the losses' weights; `paper` also applies them to every branch, and uses Adam, but "
                              "keeps our own loss networks and rate"};
    Weight pixel{"pixel", std::nullopt, {0, 1000}, "the weight of the loss on pixels, which also shapes the spread"};
    Weight contextual{"contextual", std::nullopt, {0, 1000}, "the weight of `distance`"};
    Weight identity{"identity", std::nullopt, {0, 1000}, "the weight of the loss on the recogniser's output"};
    Weight perceptual{"perceptual", std::nullopt, {0, 1000}, "the weight of the loss on VGG's features"};
    Weight lpips{"lpips", std::nullopt, {0, 1000}, "the weight of LPIPS, which costs more and does better"};
    Weight gram{"gram", std::nullopt, {0, 1000}, "the weight of the loss on the features' Gram matrices"};
    Weight adversarial{"adversarial", std::nullopt, {0, 1000}, "the weight of the critic's or discriminator's loss"};
    Weight adversarial_from{"adversarial_from", std::nullopt, {0, 1}, "the share of the budget that passes without it"};
    Param<std::string> distance{"distance", "spcx", one_of("spcx", "contextual", "l2"),
                                "SPCX, the plain contextual loss on VGG's features, or the squared error"};
    Param<std::optional<int>> tile{"tile", std::nullopt, {1, 256}, "SPCX's tiles; by default size / 16", "px"};
    Param<double> r1{"r1", PriorRecipe{}.r1, {0, 1000}, "as in `train-prior`, for the prior's discriminator"};
    LossNetworkParams loss_networks;

    TrainLttGan() : Sink({"lttgan", "faces", "crop", "clean"}) {}

    Losses losses_over(const Losses& usual) const {
        return {.pixel = pixel->value_or(usual.pixel),
                .contextual = contextual->value_or(usual.contextual),
                .identity = identity->value_or(usual.identity),
                .perceptual = perceptual->value_or(usual.perceptual),
                .lpips = lpips->value_or(usual.lpips),
                .gram = gram->value_or(usual.gram),
                .adversarial = adversarial->value_or(usual.adversarial),
                .adversarial_from = adversarial_from->value_or(usual.adversarial_from)};
    }

    void setup(Call& call) {
        const bool paper = *preset == "paper";
        LttGanRecipe recipe{.size_px = size.px(),
                            .forks = forks,
                            .losses = losses_over(losses_of(preset)),
                            .every_branch = paper,
                            .distance = *distance == "spcx" ? Distance::spcx
                                        : *distance == "l2" ? Distance::l2
                                                            : Distance::contextual,
                            .tile_px = tile->value_or(size.px() / 16),
                            .r1 = r1};
        const Losses& losses = recipe.losses;
        if (losses.pixel + losses.contextual + losses.identity + losses.perceptual + losses.lpips + losses.gram == 0) {
            throw std::invalid_argument("every loss that compares with the clean picture has a weight of 0");
        }
        if (recipe.size_px % recipe.tile_px != 0 || recipe.tile_px == recipe.size_px) {
            throw std::invalid_argument(
                fmt::format("tile: {} px does not cut {} px into equal parts", recipe.tile_px, recipe.size_px));
        }
        if (*prior) recipe.prior = read_weights(**prior, call);
        const double on_features = recipe.distance == Distance::contextual ? losses.contextual : 0;
        const Figures on_vgg{{"perceptual", losses.perceptual}, {"gram", losses.gram}, {"contextual", on_features}};
        recipe.loss_networks = loss_networks.load(on_vgg, losses.lpips, losses.identity, call);
        begin(call, recipe, {.muon = !paper, .muon_rate = 9e-4});
    }
};

}  // namespace
UNSHIMMER_NODE(TrainLttGan)
}  // namespace unshimmer::train
