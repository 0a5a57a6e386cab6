#include <gtest/gtest.h>

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/cubic.hpp"
#include "lib/imaging/geometry.hpp"
#include "lib/imaging/network_view.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "tests/lib/imaging/portrait.hpp"

namespace unshimmer::imaging {
namespace {

using test::portrait_crop;
using test::rms;
using test::with_noise;

TEST(Geometry, SimilarityRecoversTheTransformBetweenTwoSetsOfPoints) {
    const cv::Matx23d truth(1.2, -0.5, 30, 0.5, 1.2, -7);
    const Landmarks points = template_points(Template::arcface, 112);
    EXPECT_LT(cv::norm(similarity(points, transformed(truth, points)) - truth), 1e-4);
    EXPECT_LT(cv::norm(compose(inverse(truth), truth) - cv::Matx23d::eye()), 1e-12);
    EXPECT_NEAR(scale_of(truth), 1.3, 1e-12);
}

TEST(Geometry, CoincidentLandmarksAreRefused) {
    EXPECT_THROW(similarity({}, template_points(Template::dlib, 150)), std::invalid_argument);
}

TEST(Geometry, TemplatesScaleAboutPixelEdges) {
    EXPECT_FLOAT_EQ(template_points(Template::ffhq, 512)[0].x, 192.98F);
    EXPECT_FLOAT_EQ(template_points(Template::ffhq, 128)[0].x, (192.98F + 0.5F) / 4 - 0.5F);
}

TEST(Pixels, DepthAndGreySurviveATripThroughFloatRgb) {
    for (const int type : {CV_8UC1, CV_8UC3, CV_16UC1, CV_16UC3}) {
        cv::Mat picture(40, 50, type);
        cv::RNG(1).fill(picture, cv::RNG::UNIFORM, 0, white_of(picture.depth()) + 1);
        EXPECT_EQ(cv::norm(converted(converted(picture, CV_32FC3), type), picture), 0) << type;
    }
}

TEST(Pixels, LinearLightFollowsTheSrgbCurveAndComesBack) {
    EXPECT_NEAR(to_linear(cv::Mat(1, 1, CV_8UC1, 128)).at<float>(0), 0.2158605, 1e-5);
    const cv::Mat crop = portrait_crop(128);
    EXPECT_LT(cv::norm(to_srgb(to_linear(crop)), crop, cv::NORM_INF), 2e-5);
}

TEST(Pixels, OnlyADarkPictureGetsAGain) {
    EXPECT_EQ(exposure_gain(test::portrait()), 1);
    EXPECT_NEAR(exposure_gain(converted(test::portrait(), CV_16UC1) / 16), 8, 0.5);
}

TEST(CubicPicture, GivesWhatOpenCvDoesInsideAndPastEveryEdge) {
    const cv::Matx23d to_picture(0.75, 0.125, -9.5, -0.0625, 0.875, -4.25);  // on OpenCV's grid of 1/32 px
    for (const int channels : {1, 3}) {
        for (const cv::Size size : {cv::Size(1, 1), cv::Size(23, 17)}) {
            cv::Mat picture(size, CV_32FC(channels)), expected;
            cv::RNG(1).fill(picture, cv::RNG::UNIFORM, 0, 1);
            cv::warpAffine(picture, expected, to_picture, {50, 40}, cv::INTER_CUBIC | cv::WARP_INVERSE_MAP,
                           cv::BORDER_REPLICATE);
            EXPECT_LT(cv::norm(CubicPicture(picture).warped(to_picture, {50, 40}), expected, cv::NORM_INF), 1e-5);
        }
    }
}

TEST(CubicPicture, APlaceThatIsNoNumberReadsAPixelOfThePicture) {
    const CubicPicture grey(cv::Mat(8, 8, CV_32F, 0.5));
    for (const float place : {NAN, INFINITY, -1e30F}) {
        Channels pixel{};
        grey.read(std::vector{cv::Point2f(place, place)}, &pixel);
        EXPECT_EQ(pixel[0], 0.5F);
    }
}

TEST(Warp, PutsEachPixelWhereTheTransformSaysAtAnyScale) {
    cv::Mat_<float> slope(600, 600);
    slope.forEach([](float& value, const int* at) { value = (at[1] + 2 * at[0]) / 1800.0F; });
    for (const double scale : {0.07, 0.2, 0.6, 1.0, 3.0}) {
        const cv::Matx23d transform =
            compose({scale * 0.8, -scale * 0.6, 8, scale * 0.6, scale * 0.8, 8}, shifting({-301, -288}));
        EXPECT_NEAR(warp(slope, transform, {17, 17}).at<float>(8, 8) * 1800, 301 + 2 * 288, 0.15 / scale) << scale;
    }
}

TEST(Warp, LowPassesBeforeItShrinks) {
    cv::Mat stripes = cv::repeat(cv::Mat_<uchar>({1, 2}, {0, 255}), 400, 200);
    for (const double scale : {0.11, 0.37}) {
        const cv::Mat small = warp(stripes, {scale, 0, -3, 0, scale, -3}, {30, 30});
        EXPECT_LT(cv::norm(small - 0.5, cv::NORM_INF), 0.02) << scale;
    }
}

TEST(Warp, FillsWithTheEdgeAndSaysWhere) {
    const cv::Mat picture(20, 20, CV_8UC3, cv::Scalar::all(255));
    const cv::Mat valid = validity(picture.size(), shifting({10, 0}), {20, 20});
    EXPECT_EQ(cv::countNonZero(valid.colRange(0, 10)), 0);
    EXPECT_EQ(cv::countNonZero(valid.colRange(10, 20)), 200);
    EXPECT_EQ(cv::countNonZero(validity(picture.size(), shifting({100, 0}), {20, 20})), 0);
    EXPECT_LT(rms(warp(picture, shifting({100, 0}), {20, 20}), to_float(picture)), 1e-5);
}

/// The colour that is left when a picture's luma is taken away.
cv::Mat chroma(const cv::Mat& picture) { return picture - converted(luma(picture), CV_32FC3); }

TEST(NetworkView, KeepsWhatTheNetworkSharpenedAndDropsItsChangeOfTone) {
    const cv::Mat truth = portrait_crop(128), input = blurred(truth, 2);
    const cv::Mat merged = NetworkView(input, {128, 128}).merged(truth + cv::Scalar(0.1, 0.05, 0.02));
    EXPECT_LT(cv::norm(cv::mean(merged) - cv::mean(input)), 0.003);
    EXPECT_LT(rms(merged, truth), 0.15 * rms(input, truth));
}

TEST(NetworkView, InventsNoColourInGreyOrSepia) {
    const cv::Mat colour = portrait_crop(128);
    for (const cv::Scalar& tint : {cv::Scalar(1, 1, 1), cv::Scalar(1.1, 1, 0.7)}) {
        const cv::Mat truth = converted(luma(colour), CV_32FC3).mul(tint * 0.9);
        const cv::Mat merged = NetworkView(blurred(truth, 2), {128, 128}).merged(colour * 0.9);
        EXPECT_LT(rms(chroma(merged), chroma(truth)), 0.002) << tint;
    }
}

TEST(NetworkView, GreyStaysExactlyGrey) {
    const cv::Mat colour = portrait_crop(128), grey = converted(blurred(luma(colour), 2), CV_32FC3);
    std::vector<cv::Mat> channels;
    cv::split(NetworkView(grey, {128, 128}).merged(colour), channels);
    EXPECT_EQ(cv::norm(channels[0], channels[1]) + cv::norm(channels[1], channels[2]), 0);
}

TEST(NetworkView, LeavesACropThatIsSharperThanTheNetwork) {
    const cv::Mat crop = to_float(test::portrait());
    const NetworkView view(crop, {128, 128});
    EXPECT_EQ(cv::norm(view.merged(blurred(view.input(), 1)), crop), 0);
}

TEST(NetworkView, KnowsASharpCropBeforeTheNetworkRuns) {
    const cv::Mat crop = resample(to_float(test::portrait()), {256, 256});
    EXPECT_TRUE(NetworkView(crop, {256, 256}, 128).is_sharp());
    EXPECT_FALSE(NetworkView(blurred(crop, 2), {256, 256}, 128).is_sharp());
}

TEST(NetworkView, DoesNotTakeNoiseForDetail) {
    const cv::Mat truth = blurred(portrait_crop(512), 4);
    for (const int noise_side : {512, 256}) {
        const cv::Mat noise = with_noise(cv::Mat::zeros(noise_side, noise_side, CV_32FC3), 0.04);
        const NetworkView view(truth + resample(noise, truth.size()), {128, 128});
        EXPECT_LT(rms(view.merged(resample(truth, {128, 128})), truth), 0.005) << noise_side;
    }
}

TEST(NetworkView, KeepsFaintTextureOnlyInACropThatIsInFocus) {
    const cv::Mat focused = resample(portrait_crop(128), {256, 256}), result = resample(focused, {128, 128});
    const cv::Mat texture = with_noise(cv::Mat::zeros(256, 256, CV_32FC3), 0.01);
    const auto share_kept = [&](const cv::Mat& crop) {
        const cv::Mat merged = NetworkView(crop + texture, {128, 128}).merged(result);
        return (merged - focused).dot(texture) / texture.dot(texture);
    };
    EXPECT_GT(share_kept(focused), 0.7);  // the network's own band holds a quarter
    EXPECT_LT(share_kept(blurred(focused, 3)), 0.1);
}

TEST(NetworkView, UndoesANetworksSofteningButNotItsDenoising) {
    const cv::Mat crop = portrait_crop(128), soft = blurred(crop, 0.6);
    EXPECT_LT(rms(NetworkView(crop, {128, 128}).merged(soft), crop), 0.6 * rms(soft, crop));
    EXPECT_LT(rms(NetworkView(with_noise(crop, 0.05), {128, 128}).merged(crop), crop), 0.003);
}

TEST(NetworkView, ShowsADarkCropBrighterAndGivesItBackDark) {
    const cv::Mat dark = portrait_crop(128) / 16;
    const NetworkView view(dark, {128, 128});
    EXPECT_GT(cv::mean(view.input())[0], 0.25);
    EXPECT_LT(rms(view.merged(view.input()), dark), 1e-4);
    EXPECT_LT(rms(view.plain(view.input()), dark), 1e-4);
}

}  // namespace
}  // namespace unshimmer::imaging
