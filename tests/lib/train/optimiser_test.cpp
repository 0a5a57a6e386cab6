#include "lib/train/torch/optimiser.hpp"

#include <gmock/gmock.h>

#include "lib/train/torch/adversaries.hpp"

namespace unshimmer::train {
namespace {

using network::Tensor;

at::Generator seeded() { return Hardware().generator(1); }

TEST(Optimiser, AdamTakesThePapersSteps) {
    Optimiser adam({"", {{"x", Tensor({1}, 1)}}}, {}, false, Optimiser::usual);
    const at::Tensor x = adam.parameters().tensors().at("x");
    adam.step(x.square().sum(), 0.1);
    EXPECT_NEAR(x.item<double>(), 0.9, 1e-6);
    // The gradients are 2 and 1.8: m = 0.36 / 0.19, and v = 0.072 / 0.0199.
    adam.step(x.square().sum(), 0.1);
    EXPECT_NEAR(x.item<double>(), 0.9 - 0.1 * (0.36 / 0.19) / std::sqrt(0.072 / 0.0199), 1e-6);
}

TEST(Optimiser, HoldsAGradientToTwiceTheUsualLength) {
    Optimiser adam({"", {{"x", Tensor({1}, 1)}}}, {}, false, {.beta1 = 0, .clips = true});
    State state;
    adam.add_to(state, "net");
    const auto taken = [&](double slope) {
        adam.step(slope * adam.parameters().tensors().at("x").sum(), 0.1);
        return state.at("net_momentum").flat().item<double>();
    };
    for (int i = 0; i < 400; ++i) ASSERT_NEAR(taken(3), 3, 1e-5);
    EXPECT_NEAR(taken(1000), 6, 0.01);
}

TEST(Optimiser, MuonMovesWideWeightsEquallyInEveryDirection) {
    const network::Weights zeros{
        "",
        {{"a.weight", Tensor({16, 16, 2, 2}, 0)}, {"b.weight", Tensor({64, 16}, 0)}, {"c.weight", Tensor({4, 64}, 0)}}};
    Optimiser muon(zeros, {}, true, Optimiser::usual);
    Tensors slopes, losses;
    for (const auto& [name, weight] : muon.parameters().tensors()) {
        slopes[name] = at::randn(weight.sizes(), seeded());
        slopes[name][0] *= 10;
        losses[name] = (weight * slopes[name]).sum();
    }
    muon.step(total_of(losses), 1);

    const Tensors& moved = muon.parameters().tensors();
    for (const char* name : {"a.weight", "b.weight"}) {
        const auto [left, values, right] = at::linalg_svd(slopes[name].flatten(1), false);
        const at::Tensor along = -left.t().mm(moved.at(name).detach().flatten(1)).mm(right.t()) / (0.2 * 8);
        EXPECT_GT(along.diag().min().item<double>(), 0.65) << name;
        EXPECT_LT(along.diag().max().item<double>(), 1.25) << name;
        EXPECT_LT((along - along.diag().diag()).abs().max().item<double>(), 0.01) << name;
    }
    EXPECT_TRUE(at::allclose(moved.at("c.weight"), -slopes["c.weight"].sign(), 1e-2));
}

TEST(Augmented, ChangesAPictureWithTheChanceGivenAndPassesGradients) {
    at::Generator random = seeded();
    const at::Tensor pictures = at::rand({400, 3, 16, 16}, random).requires_grad_();
    const at::Tensor changed = augmented(pictures, 0.2, random);
    const at::Tensor untouched = (changed - pictures).abs().amax({1, 2, 3}) < 1e-5;
    EXPECT_NEAR(untouched.to(at::kFloat).mean().item<double>(), std::pow(0.8, 5), 0.07);
    EXPECT_GT(torch::autograd::grad({changed.sum()}, {pictures})[0].mean().item<double>(), 0.85);
}

}  // namespace
}  // namespace unshimmer::train
