#include <gmock/gmock.h>

#include <cmath>
#include <opencv2/core.hpp>

#include "lib/imaging/warp.hpp"
#include "lib/network/run/batch.hpp"
#include "lib/network/store/catalogue.hpp"
#include "lib/restore/denoiser.hpp"
#include "lib/restore/lttgan.hpp"
#include "lib/restore/onnx_restorer.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::restore {
namespace {

using namespace network;
using test::fails_with;

class Restorers : public testing::Test {
protected:
    std::filesystem::path saved(const std::vector<Term>& inputs, const Term& output) const {
        return folder.write("model.onnx", OnnxModel({inputs, {{"output", output}}}, {}).bytes());
    }

    const cv::Mat clean = test::portrait_crop(128);
    const cv::Mat degraded = test::with_noise(imaging::blurred(clean, 2.5), 0.02);
    const Backend backend = backend_for("fp32");
    test::TemporaryFolder folder;
};

TEST(Ensemble, HasAMeanAndASpread) {
    const Ensemble ensemble{cv::Mat(2, 2, CV_32FC3, {0.2, 0.5, 0.5}), cv::Mat(2, 2, CV_32FC3, {0.8, 0.5, 0.5})};
    const cv::Mat mean = mean_of(ensemble);
    EXPECT_LT(cv::norm(mean, cv::Mat(2, 2, CV_32FC3, cv::Scalar::all(0.5))), 1e-6);
    EXPECT_NEAR(spread_of(ensemble, mean).at<float>(1, 1), 0.3 / std::sqrt(3), 1e-6);
}

TEST(Ensemble, IsSummarisedByANetworkAsItIsOutsideOne) {
    const Tensor members = network::test_pattern({4 * 2, 3, 6, 5});
    const Term x = input("x", members.shape());
    const network::OnnxModel model({{x}, {{"y", summary_of(x, 2)}}}, {}, network::Dialect::dnn_cuda);
    const Tensor both = network::Network(model, {members}, Backend::opencv).run({members})[0];

    const Ensemble all = ensemble_of(members);
    const Estimate found = estimate_of(network::part_of(both, 1, 2));
    const Estimate expected = estimate_of({all[1], all[3], all[5], all[7]});
    EXPECT_LT(cv::norm(found.mean, expected.mean, cv::NORM_INF), 1e-6);
    EXPECT_LT(cv::norm(found.spread, expected.spread, cv::NORM_INF), 1e-6);
}

TEST_F(Restorers, DiffusionGivesTheSameSamplesInBatches) {
    const Denoiser denoiser = load_denoiser(find_model("atddpm"), backend);
    const auto in_batches_of = [&](int batch) {
        return sample_faces(denoiser.denoise, degraded, schedule(4, 2), Sampler::ancestral, 3, 1, batch);
    };
    const Ensemble alone = in_batches_of(1), together = in_batches_of(2);
    ASSERT_EQ(together.size(), 3);
    for (int i = 0; i < 3; ++i) EXPECT_LT(cv::norm(alone[i], together[i], cv::NORM_INF), 1e-4);
}

TEST_F(Restorers, LttGanBringsAFaceCloserAndIsLeastSureOfItsEyes) {
    const auto [estimate, latent] = LttGan(find_model("lttgan"), 2, backend).invert(degraded);
    const auto& [mean, spread, branches] = estimate;
    EXPECT_EQ(branches.size(), 4);
    EXPECT_EQ(latent.size(), cv::Size(128, 4));
    EXPECT_LT(test::rms(mean, clean), 0.9 * test::rms(degraded, clean));
    EXPECT_GT(cv::mean(spread(cv::Rect(42, 56, 12, 8)))[0], cv::mean(spread(cv::Rect(40, 72, 10, 8)))[0]);
}

TEST_F(Restorers, DiffusionBringsAFaceCloser) {
    const Denoiser denoiser = load_denoiser(find_model("atddpm"), backend);
    const Ensemble samples = sample_faces(denoiser.denoise, degraded, schedule(6, 3), Sampler::deterministic, 4, 1);
    EXPECT_LT(test::rms(mean_of(samples), clean), 0.95 * test::rms(degraded, clean));
    EXPECT_GT(test::rms(samples[0], samples[2]), 0.002);
}

TEST_F(Restorers, TheAuthorsSignatureGivesEpsilonAndALearnedVariance) {
    const Term x = input("x", {1, 6, 64, 64}), t = input("t", {1});
    const Term noisy = slice(x, 1, 0, 3), condition = slice(x, 1, 3, 3);
    const Term epsilon = noisy - condition * 0.5 + reshape(t, {1, 1, 1, 1}) * 1e-4;
    const Denoiser denoiser = load_denoiser(saved({x, t}, concatenate({epsilon, condition * 2}, 1)), backend);
    ASSERT_EQ(denoiser.size, cv::Size(64, 64));

    // Two steps, at timesteps 111 and 0. With the condition at 0.25, v is 0.5.
    const std::vector<Step> steps = schedule(10, 2);
    const Tensor level({1, 3, 64, 64}, 0.25F);
    const double now = steps[0].alpha_bar, next = steps[0].next_alpha_bar;
    const Prediction first = denoiser.denoise(Tensor(level.shape(), 0.4F), level, steps[0]);
    EXPECT_NEAR(first.clean.values()[9], (0.4 - std::sqrt(1 - now) * (0.4 - 0.125 + 0.0111)) / std::sqrt(now), 1e-5);

    // Holding the first guess still leaves only the step's own noise for the second to see.
    cv::Scalar mean, deviation;
    const Denoise watched = [&](const Tensor& picture, const Tensor& given, const Step& step) {
        cv::meanStdDev(picture.row(), mean, deviation);
        return Prediction{level, denoiser.denoise(picture, given, step).variance_share};
    };
    sample(watched, level, steps, Sampler::ancestral, {{1}});
    const double beta = 1 - now / next, posterior = beta * (1 - next) / (1 - now);
    EXPECT_NEAR(deviation[0], std::exp((0.75 * std::log(beta) + 0.25 * std::log(posterior)) / 2), 0.003);
}

TEST_F(Restorers, AnOnnxRestorerSeesItsOwnUnitsOrderAndFidelity) {
    // This adds `weight` of its own units to its first channel, and doubles the size.
    const Term x = input("input", {1, 3, 8, 8}), weight = input("weight", {1});
    const Term first = constant(Tensor({1, 3, 1, 1}, std::vector<float>{1, 0, 0}));
    const auto path = saved({x, weight}, upsample(x + reshape(weight, {1, 1, 1, 1}) * first, 2));
    const cv::Mat picture(8, 8, CV_32FC3, {0.1, 0.2, 0.3});

    const OnnxRestorer usual(path, {.fidelity = 0.5}, backend);
    EXPECT_EQ(usual.size(), cv::Size(8, 8));
    EXPECT_LT(test::rms(usual.restore(picture).at(0), cv::Mat(16, 16, CV_32FC3, {0.35, 0.2, 0.3})), 1e-5);
    const OnnxRestorer other(path, {.mean = 0, .scale = 255, .bgr = true, .fidelity = 0.5}, backend);
    EXPECT_LT(test::rms(other.restore(picture).at(0), cv::Mat(16, 16, CV_32FC3, {0.1, 0.2, 0.8})), 1e-5);
}

TEST_F(Restorers, AModelOfTheWrongShapeIsNamedWithWhatWasExpected) {
    const Term grey = input("input", {1, 1, 8, 8}), rgb = input("input", {1, 3, 8, 8});
    const Term six = input("x", {1, 6, 8, 8}), t = input("t", {1});
    EXPECT_THAT([&] { OnnxRestorer(saved({grey}, relu(grey)), {}, backend); },
                fails_with("model.onnx", "(1 x 1 x 8 x 8)", "takes 1 x 3 x H x W"));
    EXPECT_THAT([&] { OnnxRestorer(saved({rgb}, reshape(rgb, {1, 192})), {}, backend); },
                fails_with("(1 x 192)", "gives N x 3"));
    EXPECT_THAT([&] { load_denoiser(saved({rgb}, relu(rgb)), backend); },
                fails_with("model.onnx", "takes 1 x 6 x H x W"));
    EXPECT_THAT([&] { load_denoiser(saved({six, t}, slice(six, 1, 0, 3) * reshape(t, {1, 1, 1, 1})), backend); },
                fails_with("(1 x 3 x 8 x 8)", "gives 1 x 6 x H x W"));
    EXPECT_THAT([&] { LttGan(folder / "model.onnx", 0, backend); }, fails_with("model.onnx", "--method enhance"));
    EXPECT_THAT([&] { LttGan(find_model("atddpm"), 0, backend); },
                fails_with("atddpm.safetensors", "--method diffusion"));
}

}  // namespace
}  // namespace unshimmer::restore
