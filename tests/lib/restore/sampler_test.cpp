#include "lib/restore/sampler.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <opencv2/core.hpp>

namespace unshimmer::restore {
namespace {

using network::Tensor;

constexpr double data_mean = 0.1, data_deviation = 0.2, degraded_level = -0.3;
const Tensor degraded({1, 3, 64, 64}, degraded_level);

/// For Gaussian data the best guess of the clean value is data_mean + gain * (noisy - sqrt(alpha_bar) * data_mean).
double gain_at(double alpha_bar) {
    const double variance = data_deviation * data_deviation;
    return std::sqrt(alpha_bar) * variance / (alpha_bar * variance + 1 - alpha_bar);
}

Prediction exact(const Tensor& noisy, const Tensor& /*degraded*/, const Step& step) {
    const double gain = gain_at(step.alpha_bar);
    Prediction prediction{Tensor(noisy.shape())};
    noisy.row().convertTo(prediction.clean.row(), CV_32F, gain, data_mean * (1 - gain * std::sqrt(step.alpha_bar)));
    return prediction;
}

struct Moments {
    double mean, deviation;
};

Moments moments_of(const Tensor& values) {
    cv::Scalar mean, deviation;
    cv::meanStdDev(values.row(), mean, deviation);
    return {mean[0], deviation[0]};
}

/// Each step is linear in the noisy value, so the moments follow a recursion. This is Song et al.'s equation 12, in
/// which eta = 1 is the ancestral sampler and eta = 0 the deterministic one.
Moments recursion(const std::vector<Step>& steps, double eta) {
    double mean = std::sqrt(steps[0].alpha_bar) * degraded_level, variance = 1 - steps[0].alpha_bar;
    for (const auto& [timestep, now, next] : steps) {
        const double added = eta * (1 - next) / (1 - now) * (1 - now / next);
        const double along_noise = std::sqrt((1 - next - added) / (1 - now));
        const double along_clean = std::sqrt(next) - along_noise * std::sqrt(now);
        mean = along_noise * mean + along_clean * (data_mean + gain_at(now) * (mean - std::sqrt(now) * data_mean));
        variance = std::pow(along_noise + along_clean * gain_at(now), 2) * variance + added;
    }
    return {mean, std::sqrt(variance)};
}

TEST(Schedule, KeepsEvenlySpacedTimestepsOfTheLinearProcess) {
    const std::vector<Step> steps = schedule(60, 30);
    ASSERT_EQ(steps.size(), 30);
    EXPECT_EQ(steps.front().timestep, 491);
    EXPECT_EQ(steps[28].timestep, 17);
    EXPECT_THAT(steps.back(), testing::FieldsAre(0, testing::DoubleEq(0.9999), 1));
    for (std::size_t i = 1; i < steps.size(); ++i) EXPECT_EQ(steps[i].alpha_bar, steps[i - 1].next_alpha_bar);
    EXPECT_NEAR(schedule(2, 2).front().alpha_bar, 4.0358e-5, 1e-9);
    EXPECT_THAT([] { schedule(6, 7); },
                testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("start_step: 7")));
}

TEST(Samplers, RecoverGaussianDataFromPureNoise) {
    for (const Sampler sampler : {Sampler::ancestral, Sampler::deterministic}) {
        const Moments found = moments_of(sample(exact, degraded, schedule(1000, 1000), sampler, {{1}}));
        EXPECT_NEAR(found.deviation, data_deviation, 0.03 * data_deviation);
        EXPECT_NEAR(found.mean, data_mean, 0.01);
    }
}

TEST(Samplers, FollowTheClosedFormRecursionFromAWarmStart) {
    for (const auto& steps : {schedule(60, 30), schedule(6, 3), schedule(4, 3)}) {
        for (const auto& [sampler, eta] : {std::pair(Sampler::ancestral, 1), std::pair(Sampler::deterministic, 0)}) {
            const Moments found = moments_of(sample(exact, degraded, steps, sampler, {{2}})),
                          expected = recursion(steps, eta);
            EXPECT_NEAR(found.deviation, expected.deviation, 0.02 * expected.deviation);
            EXPECT_NEAR(found.mean, expected.mean, 0.03 * expected.deviation);
        }
    }
}

TEST(Samplers, DrawTheirNoiseFromTheSeedAlone) {
    const std::vector<Step> steps = schedule(6, 3);
    const auto drawn = [&](Noise noise) {
        return cv::Mat(sample(exact, degraded, steps, Sampler::ancestral, {noise}).row());
    };
    EXPECT_EQ(cv::norm(drawn({5}), drawn({5})), 0);
    EXPECT_GT(cv::norm(drawn({5}), drawn({6})), 1);
    const cv::Mat twins = (drawn({5}) + drawn({5, true})) / 2;
    EXPECT_LT(cv::norm(twins - recursion(steps, 1).mean, cv::NORM_INF), 1e-5);
}

}  // namespace
}  // namespace unshimmer::restore
