#include "lib/train/torch/losses.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "lib/network/models/denoiser.hpp"
#include "lib/train/detector_targets.hpp"

namespace unshimmer::train {

namespace {

at::Tensor fp32(const at::Tensor& x) { return x.to(at::kFloat); }

at::Tensor per_picture(const at::Tensor& values) { return values.reshape({-1, 1, 1, 1}); }

at::Tensor gram_matrix(const at::Tensor& features) {
    const at::Tensor rows = fp32(features).flatten(2);
    return rows.bmm(rows.mT()) / (rows.size(1) * rows.size(2));
}

}  // namespace

at::Tensor l2_loss(const at::Tensor& output, const at::Tensor& target) {
    return at::mse_loss(fp32(output), fp32(target));
}

at::Tensor crps_loss(const at::Tensor& branches, const at::Tensor& target) {
    at::Tensor error = (fp32(branches) - target).abs().mean();
    if (branches.size(0) == 1) return error;
    const std::vector<at::Tensor> halves = fp32(branches).chunk(2);
    return error - (halves[0] - halves[1]).abs().mean() / 4;
}

at::Tensor contextual_loss(const at::Tensor& features, const at::Tensor& target, double bandwidth) {
    const at::Tensor centre = fp32(target).mean({2, 3}, true);
    const auto directions = [&](const at::Tensor& x) {
        const at::Tensor columns = (fp32(x) - centre).flatten(2);
        return columns / at::linalg_vector_norm(columns, 2, 1, true).clamp_min(1e-12);
    };
    const at::Tensor distance = (1 - directions(features).mT().bmm(directions(target))).clamp_min(0);
    const at::Tensor affinity = ((1 - distance / (distance.amin(2, true) + 1e-5)) / bandwidth).softmax(2);
    return -(affinity.amax(1).mean(1) + 1e-5).log().mean();
}

at::Tensor spcx_loss(const at::Tensor& output, const at::Tensor& target, int tile_px) {
    if (tile_px < 1 || output.size(2) % tile_px != 0 || output.size(3) % tile_px != 0) {
        throw std::invalid_argument(
            fmt::format("tile: {} px does not divide pictures of {} x {}", tile_px, output.size(3), output.size(2)));
    }
    return contextual_loss(at::pixel_unshuffle(output, tile_px), at::pixel_unshuffle(target, tile_px));
}

at::Tensor perceptual_loss(at::TensorList taps, at::TensorList targets, at::TensorList channel_weights) {
    std::vector<at::Tensor> terms;
    for (std::size_t i = 0; i < taps.size(); ++i) {
        const at::Tensor gap = taps[i] - targets.at(i);
        const at::Tensor by_channel = (gap * gap).mean({0, 2, 3}, false, at::kFloat);
        terms.push_back(channel_weights.empty() ? by_channel.sum() : by_channel.dot(channel_weights.at(i).flatten()));
    }
    return at::stack(terms).sum();
}

at::Tensor gram_loss(at::TensorList taps, at::TensorList targets) {
    std::vector<at::Tensor> terms;
    terms.reserve(taps.size());
    for (std::size_t i = 0; i < taps.size(); ++i) {
        terms.push_back(at::l1_loss(gram_matrix(taps[i]), gram_matrix(targets.at(i))));
    }
    return at::stack(terms).sum();
}

at::Tensor identity_loss(const at::Tensor& descriptors, const at::Tensor& targets) {
    return (fp32(descriptors) - targets).square().sum() / descriptors.size(0);
}

at::Tensor hinge_loss(const at::Tensor& made, const at::Tensor& real) {
    return (1 + fp32(made)).relu().mean() + (1 - fp32(real)).relu().mean();
}

at::Tensor logistic_loss(const at::Tensor& made, const at::Tensor& real) {
    return adversarial_loss(-made) + adversarial_loss(real);
}

at::Tensor adversarial_loss(const at::Tensor& made) { return at::softplus(-fp32(made)).mean(); }

at::Tensor r1_penalty(const at::Tensor& scores, const at::Tensor& pictures) {
    const at::Tensor slope =
        torch::autograd::grad({scores.sum()}, {pictures}, {}, /*retain_graph=*/true, /*create_graph=*/true).at(0);
    return fp32(slope).square().sum() / (2 * pictures.size(0));
}

at::Tensor noised(const at::Tensor& clean, const at::Tensor& noise, const at::Tensor& sigma) {
    const at::Tensor s = per_picture(sigma);
    return (clean + s * noise) * (1 + s * s).rsqrt();
}

at::Tensor implied_noise(const at::Tensor& noisy, const at::Tensor& clean, const at::Tensor& sigma) {
    const at::Tensor s = per_picture(sigma);
    return (noisy * (1 + s * s).sqrt() - clean) / s;
}

at::Tensor denoising_loss(const at::Tensor& guess, const at::Tensor& clean, const at::Tensor& sigma) {
    const at::Tensor weight = per_picture(sigma).pow(-2) + std::pow(network::residual_deviation, -2);
    return ((fp32(guess) - clean).square() * weight).mean();
}

at::Tensor distillation_loss(const at::Tensor& student, const at::Tensor& teacher, const at::Tensor& noisy,
                             const at::Tensor& sigma) {
    return l2_loss(implied_noise(noisy, student, sigma), implied_noise(noisy, teacher.detach(), sigma));
}

DetectorLosses detector_losses(at::TensorList maps, const at::Tensor& targets) {
    constexpr int regressed = target::face_size;
    std::vector<at::Tensor> levels;
    for (const at::Tensor& map : maps) levels.push_back(fp32(map).flatten(2));
    const at::Tensor found = at::cat(levels, 2).mT(), logit = found.select(2, 0);

    const at::Tensor kind = targets.select(2, target::verdict), face = fp32(kind == 1);
    const at::Tensor count = face.sum().clamp_min(1);
    const at::Tensor focal =
        at::binary_cross_entropy_with_logits(logit, face, {}, {}, at::Reduction::None) * (logit.sigmoid() - face).abs();

    const at::Tensor error = (found.narrow(2, 1, regressed) - targets.narrow(2, 0, regressed)).abs();
    const auto mean_error = [&](int first, int end) { return error.slice(2, first, end).mean(2); };
    const at::Tensor of_centre = mean_error(target::centre, target::log_size);
    const at::Tensor of_size = mean_error(target::log_size, target::landmarks);
    const at::Tensor of_landmarks = mean_error(target::landmarks, regressed);
    const at::Tensor per_size = at::where(kind == 1, targets.select(2, target::face_size).reciprocal(), 0);
    return {.score = (focal * (kind >= 0)).sum() / count,
            .box = (2 * of_centre * per_size + of_size * face).sum() / count,
            .landmarks = 20 * (of_landmarks * per_size * targets.select(2, target::landmarks_known)).sum() / count};
}

}  // namespace unshimmer::train
