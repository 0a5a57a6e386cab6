#include "lib/train/torch/adversaries.hpp"
#include "lib/train/torch/torch_trainer.hpp"

namespace unshimmer::train {

namespace {

class PriorTrainer : public TorchTrainer {
public:
    PriorTrainer(const Basics& basics, const PriorRecipe& recipe, const network::PriorLayout& layout,
                 const network::Weights& first)
        : TorchTrainer(basics, prior_graph(layout), first, Optimiser::adversarial),
          layout_(layout),
          generator_([layout](const network::Shape& shape) { return mixing_prior_graph(layout, shape[0]); }, hardware_),
          discriminator_(first, {recipe.r1, recipe.augment, basics.muon}, hardware_, state_) {
        if (!recipe.features) return;
        const ProjectedCritic::Settings settings{layout.size_px(), recipe.augment, basics.build, seed_};
        critic_.emplace(*recipe.features, settings, hardware_, state_);
    }

private:
    /// A face takes its finer levels' styles from a second noise, with a chance of `mixing`.
    at::Tensor drawn(const Tensors& weights, std::int64_t count, double mixing, at::Generator& random) {
        const at::TensorOptions options(hardware_.device);
        const at::Tensor noises = at::randn({2, count, layout_.style_width}, random, options);
        const at::Tensor first_crossed = at::randint(1, layout_.levels(), {count, 1}, random, options.dtype(at::kLong));
        const at::Tensor crossed =
            (at::arange(layout_.levels(), options) >= first_crossed) & (at::rand({count, 1}, random, options) < mixing);
        return generator_(weights, {noises[0], noises[1], crossed.to(at::kFloat)})[0].to(at::kFloat);
    }

    void learn(const Batch& batch, const Step& step) override {
        constexpr double mixing = 0.5;
        at::Generator random = hardware_.generator(step.seed);
        const at::Tensor real = pictures(batch, &Sample::wanted, hardware_, layout_.size_px());
        const at::Tensor made = drawn(current_, real.size(0), mixing, random);
        const Contest on_pixels = discriminator_.contest(made, real, step.index, step.rate, random);
        tally(on_pixels.own_losses);
        Tensors losses{{"generator", on_pixels.maker_loss}};
        if (critic_) {
            const Contest on_features = critic_->contest(made, real, random);
            tally(on_features.own_losses);
            losses["projected"] = on_features.maker_loss;
        }
        descend(losses, step);
    }

    /// `diversity` is the deviation among made faces over that among real ones: it falls as the generator collapses.
    /// `taken_for_real` is the share of held-out faces that pass: it falls as the discriminator learns its own by
    /// heart.
    Review examine(std::span<const Batch> held_out) override {
        constexpr int rows = 4;
        at::Generator random = hardware_.generator(seed_);
        const at::Tensor made = drawn(averaged_, rows * sheet_columns, 0, random).clamp(-1, 1);
        Means means;
        for (const Batch& batch : held_out) {
            const at::Tensor real = pictures(batch, &Sample::wanted, hardware_, layout_.size_px());
            const auto deviation = [](const at::Tensor& faces) { return faces.var(at::IntArrayRef{0}).mean().sqrt(); };
            if (batch.size() > 1)
                means.add("diversity", deviation(made) / deviation(real).clamp_min(1e-6), real.size(0));
            means.add("taken_for_real", (discriminator_.scores(real) > 0).to(at::kFloat).mean(), real.size(0));
        }
        return {means.figures(), sheet_of(made.chunk(rows))};
    }

    void complete(network::Weights& result) const override { discriminator_.parameters().save(result); }

    network::PriorLayout layout_;
    Interpreter generator_;
    Discriminator discriminator_;
    std::optional<ProjectedCritic> critic_;
};

}  // namespace

std::unique_ptr<Trainer> make_trainer(const Basics& basics, const PriorRecipe& recipe) {
    if (basics.start) {
        const auto layout = network::PriorLayout::of(*basics.start);
        expect_size(*basics.start, layout.size_px(), recipe.size_px);
        return std::make_unique<PriorTrainer>(basics, recipe, layout, *basics.start);
    }
    const network::PriorLayout layout = prior_layout(recipe.size_px, basics.build);
    network::Weights first = initial_weights(prior_graph(layout), basics.seed);
    first.tensors.merge(initial_weights(discriminator_graph(layout, 1), basics.seed).tensors);
    return std::make_unique<PriorTrainer>(basics, recipe, layout, first);
}

}  // namespace unshimmer::train
