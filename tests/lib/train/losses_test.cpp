#include "lib/train/torch/losses.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace unshimmer::train {
namespace {

using Vectors = std::vector<std::vector<double>>;

at::Tensor shaped(const std::vector<float>& values, at::IntArrayRef shape) { return at::tensor(values).reshape(shape); }

double value(const at::Tensor& loss) { return loss.item<double>(); }

/// The tiles of one picture of a batch, each as a vector.
Vectors tiles(const at::Tensor& batch, int item, int side) {
    const auto pixels = batch.accessor<float, 4>()[item];
    const auto across = pixels.size(2) / side;
    Vectors found(pixels.size(1) / side * across);
    for (int c = 0; c < pixels.size(0); ++c) {
        for (int y = 0; y < pixels.size(1); ++y) {
            for (int x = 0; x < pixels.size(2); ++x) found[y / side * across + x / side].push_back(pixels[c][y][x]);
        }
    }
    return found;
}

double contextual_by_loops(const Vectors& outputs, const Vectors& targets) {
    const auto count = static_cast<double>(targets.size());
    std::vector<double> centre(targets[0].size()), best(targets.size());
    for (const auto& target : targets) {
        for (std::size_t k = 0; k < centre.size(); ++k) centre[k] += target[k] / count;
    }
    const auto dot = [&](const auto& a, const auto& b) {
        double total = 0;
        for (std::size_t k = 0; k < centre.size(); ++k) total += (a[k] - centre[k]) * (b[k] - centre[k]);
        return total;
    };
    for (const auto& x : outputs) {
        std::vector<double> row;
        for (const auto& y : targets) row.push_back(1 - dot(x, y) / std::sqrt(dot(x, x) * dot(y, y)));
        const double least = std::ranges::min(row);
        for (double& d : row) d = std::exp((1 - d / (least + 1e-5)) / 0.2);
        const double total = std::reduce(row.begin(), row.end());
        for (std::size_t j = 0; j < row.size(); ++j) best[j] = std::max(best[j], row[j] / total);
    }
    return -std::log(std::reduce(best.begin(), best.end()) / count + 1e-5);
}

class Contextual : public testing::Test {
protected:
    double by_loops(int side) const {
        return (contextual_by_loops(tiles(output, 0, side), tiles(target, 0, side)) +
                contextual_by_loops(tiles(output, 1, side), tiles(target, 1, side))) /
               2;
    }

    at::Generator random = at::detail::createCPUGenerator(1);
    at::Tensor output = at::randn({2, 3, 8, 12}, random), target = at::randn({2, 3, 8, 12}, random) + 0.5;
};

TEST_F(Contextual, LossesAgreeWithTheirFormula) {
    EXPECT_NEAR(value(contextual_loss(output, target)), by_loops(1), 1e-3);
    EXPECT_NEAR(value(spcx_loss(output, target, 2)), by_loops(2), 1e-5);
    EXPECT_NEAR(value(spcx_loss(output, target, 4)), by_loops(4), 1e-5);
}

TEST_F(Contextual, SpcxForgivesMovedTilesAndNothingElse) {
    EXPECT_NEAR(value(spcx_loss(target.roll(4, 3), target, 4)), 0, 1e-4);
    EXPECT_GT(value(spcx_loss(target.roll(1, 3), target, 4)), 0.3);
}

TEST_F(Contextual, SpcxHasAFiniteGradientOnFlatPictures) {
    const at::Tensor flat = at::zeros({1, 3, 8, 8}).requires_grad_();
    spcx_loss(flat, flat.detach(), 4).backward();
    EXPECT_TRUE(flat.grad().isfinite().all().item<bool>());
}

TEST_F(Contextual, SpcxRefusesATileThatDoesNotFit) {
    EXPECT_THAT([&] { spcx_loss(output, target, 8); },
                testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("8 px does not divide")));
}

TEST(Losses, OnPixelsAreAsWorkedOut) {
    const at::Tensor target = shaped({0, 1}, {1, 1, 1, 2}), pair = shaped({1, 1, -2, 3}, {2, 1, 1, 1, 2});
    EXPECT_NEAR(value(l2_loss(pair[1], target)), (4 + 4) / 2.0, 1e-6);
    EXPECT_NEAR(value(crps_loss(pair, target)), (1 + 0 + 2 + 2) / 4.0 - (3 + 2) / 2.0 / 4, 1e-6);
    EXPECT_NEAR(value(crps_loss(pair.narrow(0, 0, 1), target)), 0.5, 1e-6);
}

TEST(Losses, CrpsIsLeastAtTheQuartiles) {
    const at::Tensor uniform = at::linspace(-1, 1, 401).reshape({1, 1, 1, -1});
    const auto at_spread = [&](float s) { return value(crps_loss(shaped({s, -s}, {2, 1, 1, 1, 1}), uniform)); };
    EXPECT_LT(at_spread(0.5F), at_spread(0.45F));
    EXPECT_LT(at_spread(0.5F), at_spread(0.55F));
}

TEST(Losses, OnFeaturesAreAsWorkedOut) {
    // Two pixels of two channels: (3, 4) and (0, 2), against (5, 0) and (0, 7).
    const at::Tensor a = shaped({3, 0, 4, 2}, {1, 2, 1, 2}), b = shaped({5, 0, 0, 7}, {1, 2, 1, 2});
    const at::Tensor x = a / (a * a).sum(1, true).sqrt(), y = b / (b * b).sum(1, true).sqrt();
    EXPECT_NEAR(value(perceptual_loss({x, y, x}, {y, y, y})), 2 * (0.16 + 0.64) / 2, 1e-4);
    EXPECT_NEAR(value(perceptual_loss({x}, {y}, {shaped({2, 0.5}, {2})})), (2 * 0.16 + 0.5 * 0.64) / 2, 1e-4);
    EXPECT_NEAR(value(perceptual_loss({x.to(at::kBFloat16)}, {y.to(at::kBFloat16)})), 0.4, 1e-2);

    // The Gram matrices are [9 12; 12 20] / 4 and [25 0; 0 49] / 4.
    EXPECT_NEAR(value(gram_loss({a, b}, {b, b})), (16 + 12 + 12 + 29) / 16.0, 1e-5);
    EXPECT_NEAR(value(identity_loss(a.reshape({2, 2}), b.reshape({2, 2}))), (4 + 0 + 16 + 25) / 2.0, 1e-5);
}

TEST(Losses, AdversarialOnesAreAsWorkedOut) {
    const at::Tensor made = shaped({-2, 0.5}, {2, 1}), real = shaped({3, 0}, {2, 1});
    const auto softplus = [](double x) { return std::log1p(std::exp(x)); };
    EXPECT_NEAR(value(hinge_loss(made, real)), (0 + 1.5) / 2 + (0 + 1) / 2.0, 1e-6);
    EXPECT_NEAR(value(logistic_loss(made, real)), (softplus(-2) + softplus(0.5) + softplus(-3) + softplus(0)) / 2,
                1e-6);
    EXPECT_NEAR(value(adversarial_loss(made)), (softplus(2) + softplus(-0.5)) / 2, 1e-6);
}

TEST(Losses, R1AndItsGradientAreAsWorkedOut) {
    // A score of w |x|^2 has the slope 2 w x, so the penalty is 2 w^2 |x|^2, whose mean is 15 w^2 here.
    const at::Tensor pictures = shaped({1, 2, 3, 1}, {2, 1, 1, 2}).requires_grad_(),
                     w = shaped({3}, {1}).requires_grad_();
    const at::Tensor penalty = r1_penalty(w * pictures.square().sum({1, 2, 3}), pictures);
    penalty.backward();
    EXPECT_NEAR(value(penalty), 15 * 9, 1e-4);
    EXPECT_NEAR(value(w.grad()), 30 * 3, 1e-4);
}

TEST(Losses, ForDiffusionAreAsWorkedOut) {
    // Alpha-bar is 0.64 and 0.36.
    const at::Tensor sigma = shaped({0.75, 4 / 3.0}, {2, 1});
    const at::Tensor clean = shaped({0.5, -1}, {2, 1, 1, 1}), noise = shaped({1, 2}, {2, 1, 1, 1});
    const at::Tensor noisy = noised(clean, noise, sigma);
    EXPECT_TRUE(noisy.allclose(shaped({0.8 * 0.5 + 0.6, -0.6 + 0.8 * 2}, {2, 1, 1, 1})));
    EXPECT_TRUE(implied_noise(noisy, clean, sigma).allclose(noise));

    const at::Tensor guess = (clean + shaped({0.3, -0.4}, {2, 1, 1, 1})).requires_grad_();
    EXPECT_NEAR(value(denoising_loss(guess, clean, sigma)), (0.16 + 0.09 * 25 + 0.09 + 0.16 * 25) / 2, 1e-5);
    EXPECT_NEAR(value(distillation_loss(guess, clean, noisy, sigma)), (0.4 * 0.4 + 0.3 * 0.3) / 2, 1e-5);
    EXPECT_FALSE(distillation_loss(clean, guess, noisy, sigma).requires_grad());
}

TEST(Losses, ForTheDetectorAreAsWorkedOut) {
    // The first map has a face of 4 strides, an empty cell and one that is not judged; the second a face of 2 strides
    // whose landmarks are unknown. Every regressed value is 0.5 too large, and every score is 3 / 4.
    const at::Tensor found = at::full({1, 15, 1, 4}, 0.5), targets = at::zeros({1, 4, 17});
    found.select(1, 0).fill_(std::log(3.0));
    targets.narrow(2, 14, 3).copy_(shaped({4, 1, 1, 0, 0, 0, 3, -1, 1, 2, 1, 0}, {1, 4, 3}));
    const auto [score, box, landmarks] = detector_losses(found.requires_grad_().split(3, 3), targets);
    EXPECT_NEAR(value(score), (2 * 0.25 * -std::log(0.75) + 0.75 * -std::log(0.25)) / 2, 1e-6);
    EXPECT_NEAR(value(box), ((2 * 0.5 / 4 + 0.5) + (2 * 0.5 / 2 + 0.5)) / 2, 1e-6);
    EXPECT_NEAR(value(landmarks), 20 * 0.5 / 4 / 2, 1e-6);

    (score + box + landmarks).backward();
    EXPECT_TRUE(found.grad().isfinite().all().item<bool>());
    EXPECT_EQ(value(found.grad().select(3, 2).abs().sum()), 0);
    EXPECT_EQ(value(detector_losses({found}, at::zeros({1, 4, 17})).box), 0);
}

}  // namespace
}  // namespace unshimmer::train
