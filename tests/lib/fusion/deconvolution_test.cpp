#include "lib/fusion/deconvolution.hpp"

#include <gtest/gtest.h>

#include "lib/imaging/warp.hpp"
#include "tests/lib/fusion/bursts.hpp"

namespace unshimmer::fusion {
namespace {

using test::rms;

cv::Mat defocused(const cv::Mat& picture, double sigma) {
    return imaging::to_srgb(imaging::blurred(imaging::to_linear(picture), sigma));
}

TEST(Spectrum, WhiteNoiseHasItsVarianceInEveryRing) {
    const Rings power = power_of(test::with_noise(cv::Mat(256, 384, CV_32FC1, 0.5), 0.1));
    for (const int first : {8, 48, 104})
        EXPECT_NEAR(cv::mean(cv::Mat(power).rowRange(first, first + 24))[0], 0.01, 0.0015);
}

TEST(Blur, IsRecoveredFromThePowerThatItGives) {
    const Blur truth{Subject::face, 3, 6, 3};
    Rings power(40), noise(40, 1e-9F);
    for (int ring = 0; ring < 40; ++ring)
        power[ring] = truth.sharp_power(ring) * std::pow(truth.transfer(ring), 2) + noise[ring];
    const Blur found = fit_blur(power, noise, 36, Subject::face);
    for (const double ring : {4, 10, 20}) EXPECT_NEAR(found.transfer(ring) / truth.transfer(ring), 1, 0.03);
}

TEST(Deconvolve, LeavesASharpPictureExactlyAsItIs) {
    const cv::Mat face = test::portrait_crop(128), scene = imaging::to_float(test::portrait());
    for (const cv::Mat& crop : {face, test::with_noise(face, 0.02), cv::Mat(face * 0.1)}) {
        EXPECT_EQ(cv::norm(deconvolve(crop, {}).crop, crop), 0);
    }
    EXPECT_EQ(cv::norm(deconvolve(scene, {.subject = Subject::scene}).crop, scene), 0);
}

TEST(Deconvolve, BringsABlurredPictureCloserToTheTruth) {
    const cv::Mat face = test::portrait_crop(128);
    for (const double sigma : {1.5, 3.0}) {
        const cv::Mat soft = test::with_noise(defocused(face, sigma), 0.002);
        EXPECT_LT(rms(deconvolve(soft, {}).crop, face), 0.92 * rms(soft, face)) << sigma;
    }
}

TEST(Deconvolve, FindsMoreBlurAsItGrows) {
    double last = 0;
    for (const double sigma : {1.0, 2.0, 4.0}) {
        const double found =
            deconvolve(test::with_noise(defocused(test::portrait_crop(128), sigma), 0.002), {}).blur_px;
        EXPECT_GT(found, last);
        EXPECT_NEAR(std::log2(found / sigma), 0, 1);  // turbulence's blur, which is fitted, is no Gaussian
        last = found;
    }
}

TEST(Deconvolve, DoesNotLiftNoise) {
    const cv::Mat soft = defocused(test::portrait_crop(128), 2);
    const auto sharpened = [&](int seed) { return deconvolve(test::with_noise(soft, 0.02, seed), {}).crop; };
    EXPECT_LT(rms(sharpened(1), sharpened(2)) / std::sqrt(2), 0.02);
}

TEST(Deconvolve, DoesNotRingAtAHardEdgeOrThePicturesBorder) {
    cv::Mat scene = imaging::resample(imaging::to_float(test::portrait()), {256, 256});
    scene(cv::Rect(0, 208, 128, 48)).setTo(0.35);
    scene(cv::Rect(128, 208, 128, 48)).setTo(0.65);
    const cv::Mat soft = test::with_noise(defocused(scene, 1.5), 0.001);
    const cv::Mat result = deconvolve(soft, {.subject = Subject::scene}).crop;
    const auto error_in = [&](cv::Rect part) { return cv::norm(result(part), scene(part), cv::NORM_INF); };
    EXPECT_LT(rms(result, scene), rms(soft, scene));
    EXPECT_LT(error_in({0, 232, 120, 24}), 0.02);
    EXPECT_LT(error_in({136, 232, 120, 24}), 0.02);
}

TEST(Deconvolve, GivesGreyAndBlackNoColour) {
    cv::Mat grey = imaging::luma(test::portrait_crop(128));
    grey.colRange(0, 40).setTo(0);
    const cv::Mat soft = imaging::converted(defocused(grey, 2), CV_32FC3), result = deconvolve(soft, {}).crop;
    EXPECT_GT(rms(result, soft), 0.005);
    EXPECT_LT(cv::norm(result, imaging::converted(imaging::luma(result), CV_32FC3), cv::NORM_INF), 1e-3);
}

}  // namespace
}  // namespace unshimmer::fusion
