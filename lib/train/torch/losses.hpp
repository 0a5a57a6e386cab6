#pragma once

#include <vector>

#include "lib/train/torch/aten.hpp"

/// Pictures and features are N x C x H x W, and pictures are RGB in -1..1. Each loss is one fp32 number, a mean over
/// the batch, and none waits for the device.
namespace unshimmer::train {

at::Tensor l2_loss(const at::Tensor& output, const at::Tensor& target);

/// The pixel loss for `branches`, B x N x C x H x W, of which the second half are the opposites of the first: the mean
/// absolute error, less a quarter of the gap between opposites. It is least when a pair lies at the quartiles of what
/// the target may be, so the spread follows the error. For one branch it is the mean absolute error.
at::Tensor crps_loss(const at::Tensor& branches, const at::Tensor& target);

/// Mechrez, Talmi and Zelnik-Manor 2018: how badly the set of the output's feature vectors covers the set of the
/// target's, wherever they lie. It holds (H W)^2 numbers for each item.
at::Tensor contextual_loss(const at::Tensor& features, const at::Tensor& target, double bandwidth = 0.2);

/// LTT-GAN's spatial periodic contextual distance, as in its authors' code: the contextual loss between the pictures'
/// tiles. Throws unless `tile_px` divides the sides.
at::Tensor spcx_loss(const at::Tensor& output, const at::Tensor& target, int tile_px);

/// The squared distance between unit-length features, averaged over space and summed over any number of taps. With
/// LPIPS's `channel_weights`, C for each tap, and VGG-16's five taps, it is LPIPS.
at::Tensor perceptual_loss(at::TensorList taps, at::TensorList targets, at::TensorList channel_weights = {});

/// Gatys et al. 2016: the mean absolute difference between Gram matrices over C H W, summed over the taps.
at::Tensor gram_loss(at::TensorList taps, at::TensorList targets);

/// The squared distance between descriptors, which are N x length.
at::Tensor identity_loss(const at::Tensor& descriptors, const at::Tensor& targets);

/// A discriminator's losses, from its logits for made and for real pictures.
at::Tensor hinge_loss(const at::Tensor& made, const at::Tensor& real);
at::Tensor logistic_loss(const at::Tensor& made, const at::Tensor& real);

/// The generator's loss against either: softplus(-logit).
at::Tensor adversarial_loss(const at::Tensor& made);

/// Mescheder et al. 2018: half the squared length of the gradient of the `scores` for each of the real `pictures`,
/// which must require one. It can itself be differentiated.
at::Tensor r1_penalty(const at::Tensor& scores, const at::Tensor& pictures);

/// For diffusion, `sigma` has a value for each picture: sqrt((1 - alpha_bar) / alpha_bar).
at::Tensor noised(const at::Tensor& clean, const at::Tensor& noise, const at::Tensor& sigma);

/// The epsilon that a prediction of the clean picture implies.
at::Tensor implied_noise(const at::Tensor& noisy, const at::Tensor& clean, const at::Tensor& sigma);

/// Karras et al. 2022: the squared error of the predicted clean picture, weighted to be near 1 at every level at first.
at::Tensor denoising_loss(const at::Tensor& guess, const at::Tensor& clean, const at::Tensor& sigma);

/// AT-DDPM's distillation: the mean squared difference between the epsilons that two predictions imply.
/// No gradient reaches the teacher.
at::Tensor distillation_loss(const at::Tensor& student, const at::Tensor& teacher, const at::Tensor& noisy,
                             const at::Tensor& sigma);

/// Each is a sum over cells, divided by the number of those that hold a face.
struct DetectorLosses {
    at::Tensor score, box, landmarks;
};

/// `maps` are the detector's outputs. `targets` is N x cells x `target::columns`, with the cells of all strides in the
/// maps' order.
DetectorLosses detector_losses(at::TensorList maps, const at::Tensor& targets);

}  // namespace unshimmer::train
