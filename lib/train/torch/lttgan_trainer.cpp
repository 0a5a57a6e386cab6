#include <fmt/format.h>

#include "lib/network/models/generator.hpp"
#include "lib/train/torch/adversaries.hpp"
#include "lib/train/torch/loss_networks.hpp"
#include "lib/train/torch/losses.hpp"
#include "lib/train/torch/torch_trainer.hpp"

namespace unshimmer::train {

namespace {

using network::LttGanLayout;
using Distance = LttGanRecipe::Distance;

/// For each face, a path through the forks. Mostly every level forks; but the network also learns to do with fewer.
at::Tensor drawn_signs(std::int64_t count, int max_forks, std::mt19937_64& random) {
    std::vector<double> chances(max_forks + 1, 0.06 / std::max(max_forks - 1, 1));
    chances.front() = 0.12;
    chances.back() = 0.82;
    std::discrete_distribution<int> forks(chances.begin(), chances.end());
    std::vector<float> signs;
    for (std::int64_t face = 0; face < count; ++face) {
        const int unforked = max_forks - forks(random);
        for (int level = 0; level < max_forks; ++level) signs.push_back(level < unforked ? 0 : random() % 2 ? 1 : -1);
    }
    return at::tensor(signs).view({count, max_forks});
}

class LttGanTrainer : public TorchTrainer {
public:
    LttGanTrainer(const Basics& basics, const LttGanRecipe& recipe, const LttGanLayout& layout,
                  const network::Weights& first)
        : TorchTrainer(basics, lttgan_graph(layout, layout.max_forks), first, Optimiser::usual,
                       recipe.prior ? network::generator_prefix : ""),
          layout_(layout),
          weights_(recipe.losses),
          every_branch_(recipe.every_branch || layout.max_forks == 0),
          distance_(recipe.distance),
          tile_px_(recipe.tile_px),
          whole_([layout](const network::Shape& shape) { return lttgan_graph(layout, layout.max_forks, shape[0]); },
                 hardware_),
          pair_([layout](const network::Shape& shape) { return lttgan_pair_graph(layout, shape[0]); }, hardware_) {
        if (recipe.loss_networks.vgg) vgg_.emplace(recipe.loss_networks, hardware_);
        if (recipe.loss_networks.recogniser) identity_.emplace(*recipe.loss_networks.recogniser, hardware_);
        if (weights_.adversarial == 0) return;
        if (recipe.prior) {
            discriminator_.emplace(*recipe.prior, Discriminator::Settings{.r1 = recipe.r1}, hardware_, state_);
        } else {
            std::mt19937_64 random;
            const at::Tensor blank = at::zeros({1, 3, layout.size_px(), layout.size_px()}, hardware_.device);
            const at::Tensor seen = Glimpse(layout.size_px(), hardware_, random)(blank);
            const std::vector<at::Tensor> views = critic_views(seen, taps_of(seen));
            network::CriticLayout heads = critic_layout(basics.build);
            heads.resize(views.size());
            critic_.emplace(heads, views, seed_, hardware_, state_);
        }
    }

private:
    std::vector<at::Tensor> taps_of(const at::Tensor& seen) { return vgg_ ? (*vgg_)(seen) : std::vector<at::Tensor>(); }

    std::vector<at::Tensor> critic_views(const at::Tensor& seen, const std::vector<at::Tensor>& taps) const {
        const at::Tensor picture = seen.to(hardware_.precision);
        return taps.empty() ? std::vector{picture} : std::vector{picture, taps[1], taps[2]};
    }

    void learn(const Batch& batch, const Step& step) override {
        const at::Tensor degraded = pictures(batch, &Sample::given, hardware_, layout_.size_px());
        const at::Tensor clean = pictures(batch, &Sample::wanted, hardware_, layout_.size_px());
        std::mt19937_64 random(step.seed);
        Tensors losses;
        at::Tensor faces;
        if (every_branch_) {
            faces = whole_(current_, {degraded})[0];
            if (weights_.pixel > 0)
                losses["pixel"] = weights_.pixel * at::l1_loss(faces, for_each_branch(clean, faces));
        } else {
            const at::Tensor signs = hardware_.upload(drawn_signs(clean.size(0), layout_.max_forks, random));
            const at::Tensor pair = pair_(current_, {degraded, signs})[0].unflatten(0, {2, -1});
            if (weights_.pixel > 0) losses["pixel"] = weights_.pixel * crps_loss(pair, clean);
            faces = pair.mean(0);
        }
        if (weights_.contextual > 0 && distance_ != Distance::contextual) {
            const at::Tensor targets = for_each_branch(clean, faces);
            losses["contextual"] =
                weights_.contextual *
                (distance_ == Distance::l2 ? l2_loss(faces, targets) : spcx_loss(faces, targets, tile_px_));
        }
        if (identity_) losses["identity"] = weights_.identity * (*identity_)(faces, clean);
        add_losses_on_looks(losses, faces, clean, Glimpse(layout_.size_px(), hardware_, random), step);
        descend(losses, step);
    }

    /// The losses that share VGG's features.
    void add_losses_on_looks(Tensors& losses, const at::Tensor& faces, const at::Tensor& clean, const Glimpse& glimpse,
                             const Step& step) {
        const at::Tensor made = glimpse(faces), real = glimpse(clean);
        const std::vector<at::Tensor> made_taps = taps_of(made), real_taps = taps_of(real);
        std::vector<at::Tensor> targets = real_taps;
        for (at::Tensor& target : targets) target = for_each_branch(target, faces);
        if (weights_.perceptual > 0) losses["perceptual"] = weights_.perceptual * Vgg::perceptual(made_taps, targets);
        if (weights_.lpips > 0) losses["lpips"] = weights_.lpips * vgg_->lpips(made_taps, targets);
        if (weights_.gram > 0) losses["gram"] = weights_.gram * gram_loss(made_taps, targets);
        if (weights_.contextual > 0 && distance_ == Distance::contextual) {
            losses["contextual"] = weights_.contextual * contextual_loss(made_taps[2], targets[2]);
        }
        if (weights_.adversarial == 0 || step.used <= weights_.adversarial_from) return;
        Contest contest;
        if (critic_) {
            contest = critic_->contest(critic_views(made, made_taps), critic_views(real, real_taps));
        } else {
            at::Generator random = hardware_.generator(step.seed);
            constexpr double largest_rate = 2.5e-4;  // that Adam bears
            contest = discriminator_->contest(faces, clean, step.index, std::min(step.rate, largest_rate), random);
        }
        tally(contest.own_losses);
        // The adversary first has to learn what to look for.
        const double eased_in = std::min(1.0, (step.used - weights_.adversarial_from) * 10);
        losses["adversarial"] = weights_.adversarial * eased_in * contest.maker_loss;
    }

    static at::Tensor for_each_branch(const at::Tensor& targets, const at::Tensor& faces) {
        const std::int64_t branches = faces.size(0) / targets.size(0);
        return branches == 1 ? targets : at::cat(std::vector(branches, targets));
    }

    /// The sheet's rows are the degraded faces, their restorations, the clean faces, and the branches' spread.
    Review examine(std::span<const Batch> held_out) override {
        Means means;
        cv::Mat sheet;
        for (const Batch& batch : held_out) {
            const at::Tensor degraded = pictures(batch, &Sample::given, hardware_, layout_.size_px());
            const at::Tensor clean = pictures(batch, &Sample::wanted, hardware_, layout_.size_px());
            const std::int64_t count = clean.size(0);
            const at::Tensor branches = whole_(averaged_, {degraded})[0].unflatten(0, {-1, count});
            const at::Tensor faces = branches.mean(0);
            means.add("psnr", psnr(faces, clean), count);
            means.add("raw_psnr", psnr(degraded, clean), count);
            if (identity_) means.add("identity", (*identity_)(faces, clean), count);
            if (!sheet.empty()) continue;
            const at::Tensor spread = (branches - faces).square().mean(0).sqrt();
            sheet = sheet_of({degraded, faces, clean, spread * 12 - 1});
        }
        return {means.figures(), sheet};
    }

    LttGanLayout layout_;
    LttGanRecipe::Losses weights_;
    bool every_branch_;
    Distance distance_;
    int tile_px_;
    Interpreter whole_, pair_;
    std::optional<Vgg> vgg_;
    std::optional<Identity> identity_;
    std::optional<Critic> critic_;
    std::optional<Discriminator> discriminator_;
};

network::Weights first_weights(const Basics& basics, const LttGanRecipe& recipe) {
    const auto prior = recipe.prior ? std::optional(network::PriorLayout::of(*recipe.prior)) : std::nullopt;
    if (prior) expect_size(*recipe.prior, prior->size_px(), recipe.size_px);
    if (basics.start) {
        network::Weights first = *basics.start;
        for (auto& [name, tensor] : first.tensors) {
            if (prior && name.starts_with(network::generator_prefix))
                tensor = fitting(*recipe.prior, name, tensor.shape());
        }
        return first;
    }
    const network::PriorLayout generator = prior ? *prior : prior_layout(recipe.size_px, basics.build);
    const int forks = recipe.forks.value_or(std::min(3, generator.levels()));
    if (prior) return initial_weights_on(*recipe.prior, forks, basics.seed);
    return initial_weights(lttgan_graph(lttgan_layout(generator, forks), forks), basics.seed);
}

}  // namespace

std::unique_ptr<Trainer> make_trainer(const Basics& basics, const LttGanRecipe& recipe) {
    const network::Weights first = first_weights(basics, recipe);
    const LttGanLayout layout = LttGanLayout::of(first);
    expect_size(first, layout.size_px(), recipe.size_px);
    if (recipe.forks && recipe.forks != layout.max_forks) {
        throw std::runtime_error(fmt::format("{}: has {} forks, and `forks` is {}; leave that out, or start afresh",
                                             first.source, layout.max_forks, *recipe.forks));
    }
    return std::make_unique<LttGanTrainer>(basics, recipe, layout, first);
}

}  // namespace unshimmer::train
