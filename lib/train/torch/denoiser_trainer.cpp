#include "lib/network/models/untrained.hpp"
#include "lib/restore/sampler.hpp"
#include "lib/train/torch/loss_networks.hpp"
#include "lib/train/torch/losses.hpp"
#include "lib/train/torch/torch_trainer.hpp"

namespace unshimmer::train {

namespace {

using network::DenoiserLayout;

/// Clean pictures under noise, as the sampler would hold them.
struct Noised {
    at::Tensor pictures;
    at::Tensor sigma;  ///< N x 1 x 1 x 1, log-normal

    Noised(const at::Tensor& clean, at::Generator random)
        : sigma((at::randn({clean.size(0), 1, 1, 1}, random, clean.options()) * 1.4 - 0.3).exp().clamp(0.01, 160)) {
        const at::Tensor noise = at::randn(clean.permute({0, 2, 3, 1}).sizes(), random, clean.options());
        pictures = noised(clean, noise.permute({0, 3, 1, 2}), sigma);
    }
};

class DenoiserTrainer : public TorchTrainer {
public:
    DenoiserTrainer(const Basics& basics, DenoiserRecipe recipe, const DenoiserLayout& layout,
                    const network::Weights& first)
        : TorchTrainer(basics, denoiser_graph(layout), first),
          recipe_(std::move(recipe)),
          network_([layout](const network::Shape& shape) { return denoiser_graph(layout, shape[0]); }, hardware_) {
        const LossNetworks loss_networks = std::exchange(recipe_.loss_networks, {});
        if (loss_networks.vgg) vgg_.emplace(loss_networks, hardware_);
        if (loss_networks.recogniser) identity_.emplace(*loss_networks.recogniser, hardware_);
        if (recipe_.upscaling_share > 0 && recipe_.distillation > 0) {
            teacher_ = state_.emplace("teacher", optimiser_.parameters().clone()).first->second;
        }
    }

private:
    at::Tensor guess(const Tensors& weights, const Noised& noisy, const at::Tensor& condition) {
        return network_(weights, {noisy.pictures, condition, noisy.sigma.view({-1, 1})})[0];
    }

    at::Tensor weakly_degraded(const at::Tensor& clean) const {
        const int small_px = recipe_.size_px / recipe_.weak_factor;
        const at::Tensor small = at::_upsample_bicubic2d_aa(clean, {small_px, small_px}, false);
        return at::upsample_bicubic2d(small, {recipe_.size_px, recipe_.size_px}, false).clamp(-1, 1);
    }

    void learn(const Batch& batch, const Step& step) override {
        const at::Tensor clean = pictures(batch, &Sample::wanted, hardware_, recipe_.size_px);
        const bool last_stage = step.used > recipe_.unconditional_share + recipe_.upscaling_share;
        const at::Tensor condition = last_stage ? pictures(batch, &Sample::given, hardware_, recipe_.size_px)
                                     : step.used > recipe_.unconditional_share ? weakly_degraded(clean)
                                                                               : at::zeros_like(clean);
        const Noised noisy(clean, hardware_.generator(step.seed));
        const at::Tensor found = guess(current_, noisy, condition);
        Tensors losses{{"denoising", denoising_loss(found, clean, noisy.sigma)}};
        if (teacher_ && last_stage) {
            const at::Tensor taught = guess(teacher_->tensors(), noisy, weakly_degraded(clean));
            losses["distillation"] =
                recipe_.distillation * distillation_loss(found, taught, noisy.pictures, noisy.sigma);
        }
        if (vgg_ || identity_) {
            // The noisier half is where the face is decided.
            const at::Tensor noisier = noisy.sigma.flatten().argsort().slice(0, clean.size(0) / 2);
            add_losses_on_looks(losses, found.index_select(0, noisier), clean.index_select(0, noisier), step);
        }
        descend(losses, step);

        // Until the last stage the teacher is the student, so it enters that stage as the super-resolution model.
        constexpr double teacher_kept = 0.9909;
        if (teacher_) teacher_->flat().lerp_(optimiser_.parameters().flat(), last_stage ? 1 - teacher_kept : 1);
    }

    void add_losses_on_looks(Tensors& losses, const at::Tensor& faces, const at::Tensor& clean, const Step& step) {
        if (identity_) losses["identity"] = recipe_.identity * (*identity_)(faces, clean);
        if (!vgg_) return;
        std::mt19937_64 random(step.seed);
        const Glimpse glimpse(recipe_.size_px, hardware_, random);
        const Vgg::Taps made = (*vgg_)(glimpse(faces)), real = (*vgg_)(glimpse(clean));
        if (recipe_.perceptual > 0) losses["perceptual"] = recipe_.perceptual * Vgg::perceptual(made, real);
        if (recipe_.lpips > 0) losses["lpips"] = recipe_.lpips * vgg_->lpips(made, real);
    }

    /// By the product's own sampler, in a third of its usual steps.
    at::Tensor restored(const at::Tensor& degraded) {
        const auto denoise = [&](const network::Tensor& noisy, const network::Tensor&, const restore::Step& step) {
            const double sigma = std::sqrt((1 - step.alpha_bar) / step.alpha_bar);
            const std::vector inputs{hardware_.upload(to_torch(noisy)), degraded,
                                     degraded.new_full({degraded.size(0), 1}, sigma)};
            return restore::Prediction{from_torch(network_(averaged_, inputs)[0])};
        };
        const std::vector<restore::Noise> noises{{.seed = seed_}};  // the whole batch is one picture to the sampler
        return hardware_.upload(to_torch(
            sample(denoise, from_torch(degraded), restore::schedule(20, 10), restore::Sampler::ancestral, noises)));
    }

    /// The sheet's rows are the degraded faces, a sample for each, and the clean faces.
    Review examine(std::span<const Batch> held_out) override {
        Means means;
        cv::Mat sheet;
        for (std::uint64_t seed = seed_; const Batch& batch : held_out) {
            const at::Tensor degraded = pictures(batch, &Sample::given, hardware_, recipe_.size_px);
            const at::Tensor clean = pictures(batch, &Sample::wanted, hardware_, recipe_.size_px);
            const std::int64_t count = clean.size(0);
            const Noised noisy(clean, hardware_.generator(seed++));
            const at::Tensor faces = restored(degraded);
            means.add("denoising", denoising_loss(guess(averaged_, noisy, degraded), clean, noisy.sigma), count);
            means.add("psnr", psnr(faces, clean), count);
            means.add("raw_psnr", psnr(degraded, clean), count);
            if (identity_) means.add("identity", (*identity_)(faces, clean), count);
            if (sheet.empty()) sheet = sheet_of({degraded, faces, clean});
        }
        return {means.figures(), sheet};
    }

    DenoiserRecipe recipe_;
    Interpreter network_;
    std::optional<Vgg> vgg_;
    std::optional<Identity> identity_;
    std::optional<Parameters> teacher_;
};

}  // namespace

std::unique_ptr<Trainer> make_trainer(const Basics& basics, const DenoiserRecipe& recipe) {
    const network::Weights first =
        basics.start ? *basics.start
                     : initial_weights(denoiser_graph(denoiser_layout(recipe.size_px, basics.build)), basics.seed);
    const DenoiserLayout layout = DenoiserLayout::of(first);
    expect_size(first, layout.size_px, recipe.size_px);
    return std::make_unique<DenoiserTrainer>(basics, recipe, layout, first);
}

}  // namespace unshimmer::train
