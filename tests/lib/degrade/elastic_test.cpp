#include "lib/degrade/elastic.hpp"

#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

#include <unshimmer/without_ipp.hpp>
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "tests/lib/imaging/portrait.hpp"

namespace unshimmer::degrade {
namespace {

using test::rms;

cv::Mat degraded(const cv::Mat& picture, const ElasticValues& values, int seed = 1) {
    cv::RNG random(seed);
    return elastic_degrade(picture, values, random);
}

/// The papers' blur, written out at full size.
cv::Mat blurred_in_full(const cv::Mat& picture, const ElasticValues& values) {
    cv::Mat_<float> kernel(values.blur_kernel, values.blur_kernel);
    kernel.forEach([&](float& weight, const int* at) {
        const int x = at[1] - values.blur_kernel / 2, y = at[0] - values.blur_kernel / 2;
        const double c = std::cos(values.blur_angle), s = std::sin(values.blur_angle);
        weight = std::exp(-0.5 * (std::pow((c * x + s * y) / values.blur_sigma_x, 2) +
                                  std::pow((c * y - s * x) / values.blur_sigma_y, 2)));
    });
    cv::Mat result;
    const WithoutIpp fast_transforms;
    cv::filter2D(picture, result, -1, kernel / cv::sum(kernel)[0]);
    return result;
}

TEST(Elastic, TheWarpHasThePublishedSizeOnAnyGrid) {
    for (const auto& [sigma, shift_px] : {std::pair(10.0, 2.27), std::pair(20.0, 1.15)}) {
        for (const double scale : {1.0, 0.5, 0.25}) {
            cv::RNG random(1);
            const cv::Mat field = elastic_field({1024, 1024}, scale, {.warp_alpha = 100, .warp_sigma = sigma}, random);
            EXPECT_NEAR(cv::norm(field) / 1024 / scale, shift_px, 0.06 * shift_px) << sigma << " at " << scale;
        }
    }
}

TEST(Elastic, TheBlurOnACoarseGridIsWithinAGreyLevelOfTheFullOne) {
    const cv::Mat picture = test::portrait_crop(512);
    cv::RNG random(1);
    for (int i = 0; i < 12; ++i) {
        ElasticValues values = draw_elastic_values(i % 3 ? ElasticPreset::lttgan : ElasticPreset::blind, random);
        values.warp_alpha = values.noise = values.jpeg_quality = 0;
        values.shrink = 1;
        const cv::Rect inner(48, 48, 416, 416);
        EXPECT_LT(rms(degraded(picture, values)(inner), blurred_in_full(picture, values)(inner)), 0.6 / 255) << i;
    }
}

TEST(Elastic, NoiseHasItsDeviationAndIsClipped) {
    const cv::Mat grey(512, 512, CV_32FC3, cv::Scalar::all(0.5));
    EXPECT_NEAR(rms(degraded(grey, {.noise = 10}), grey) * 255, 10, 0.1);
    EXPECT_TRUE(cv::checkRange(degraded(grey * 2, {.noise = 20}), true, nullptr, 0, 1.0001));
}

TEST(Elastic, PresetsDrawFromThePublishedRanges) {
    cv::RNG random(1);
    int rotated = 0;
    for (int i = 0; i < 400; ++i) {
        const ElasticValues ltt = draw_elastic_values(ElasticPreset::lttgan, random);
        EXPECT_TRUE(ltt.blur_kernel >= 51 && ltt.blur_kernel <= 89 && ltt.blur_kernel % 2 == 1);
        EXPECT_TRUE(ltt.blur_sigma_y >= 5 && ltt.blur_sigma_y <= 25 && ltt.shrink >= 1 && ltt.shrink <= 8);
        EXPECT_TRUE(ltt.warp_alpha == 100 && ltt.jpeg_quality == 0);
        rotated += ltt.blur_angle != 0;
        EXPECT_GE(draw_elastic_values(ElasticPreset::atddpm, random).shrink, 2);
        const ElasticValues blind = draw_elastic_values(ElasticPreset::blind, random);
        EXPECT_TRUE(blind.warp_alpha == 0 && blind.jpeg_quality >= 60 && blind.jpeg_quality <= 100);
    }
    EXPECT_NEAR(rotated, 200, 40);
}

TEST(Elastic, LengthsScaleWithThePicture) {
    const ElasticValues values{.blur_kernel = 61, .blur_sigma_x = 12, .blur_sigma_y = 12, .shrink = 3};
    const cv::Mat large = test::portrait_crop(512), small = imaging::resample(large, {256, 256});
    EXPECT_LT(rms(imaging::resample(degraded(large, values), small.size()), degraded(small, values)), 0.5 / 255);
}

TEST(Elastic, JpegKeepsTheChannelsInOrder) {
    const cv::Mat picture = test::portrait_crop(512);
    const double error =
        rms(degraded(picture, {.blur_sigma_x = 0.1, .blur_sigma_y = 0.1, .jpeg_quality = 60}), picture);
    EXPECT_GT(error, 0.5 / 255);
    EXPECT_LT(error, 4.0 / 255);
}

TEST(Elastic, AnyPictureKeepsItsShapeAndFollowsTheSeed) {
    cv::RNG random(1);
    for (const ElasticPreset preset : {ElasticPreset::lttgan, ElasticPreset::blind}) {
        for (const cv::Size size : {cv::Size(1, 1), cv::Size(301, 200), cv::Size(3, 400)}) {
            for (const int type : {CV_8UC3, CV_16UC1}) {
                const cv::Mat picture = imaging::converted(imaging::resample(test::portrait(), size), type);
                const ElasticValues values = draw_elastic_values(preset, random);
                const cv::Mat result = degraded(picture, values);
                ASSERT_EQ(result.size(), size);
                ASSERT_EQ(result.type(), type);
                EXPECT_EQ(cv::norm(result, degraded(picture, values)), 0);
                EXPECT_TRUE(size.width < 100 || cv::norm(result, degraded(picture, values, 2)) > 0);
            }
        }
    }
}

}  // namespace
}  // namespace unshimmer::degrade
