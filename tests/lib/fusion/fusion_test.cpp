#include "lib/fusion/fusion.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "lib/fusion/deconvolution.hpp"
#include "lib/imaging/warp.hpp"
#include "tests/lib/fusion/bursts.hpp"

namespace unshimmer::fusion {
namespace {

using test::rms;
using testing::ElementsAre;

const cv::Rect middle(24, 24, 80, 80);

Fused fused_shots(const std::vector<Shot>& shots, std::size_t anchor = 0, Effort effort = Effort::still) {
    std::vector<Exposure> exposures;
    exposures.reserve(shots.size());
    for (const Shot& shot : shots) exposures.emplace_back(shot, effort);
    return fuse(exposures, anchor, effort);
}

Fused fused(const std::vector<cv::Mat>& crops, std::size_t anchor = 0, Effort effort = Effort::still) {
    std::vector<Shot> shots;
    shots.reserve(crops.size());
    for (const cv::Mat& crop : crops) shots.push_back({crop});
    return fused_shots(shots, anchor, effort);
}

cv::Mat picture_of(const Fused& result) { return imaging::to_srgb(result.light); }

class Fusion : public testing::TestWithParam<Effort> {
protected:
    const cv::Mat face = test::portrait_crop(128);
};
INSTANTIATE_TEST_SUITE_P(, Fusion, testing::Values(Effort::video, Effort::still),
                         [](const auto& test) { return test.param == Effort::video ? "video" : "still"; });

TEST_P(Fusion, BeatsEveryFrameAndTheirPlainMeanThroughTurbulence) {
    const std::vector<cv::Mat> frames = test::filmed(face, 32, 3);
    cv::Mat mean = cv::Mat::zeros(face.size(), face.type());
    double best = 1;
    for (const cv::Mat& frame : frames) {
        mean += frame / 32;
        best = std::min(best, rms(frame, face));
    }
    const Fused result = fused(frames, 16, GetParam());
    EXPECT_EQ(result.used.size(), 32U);
    EXPECT_LT(rms(picture_of(result), face), std::min(best, rms(mean, face)));
    EXPECT_LT(rms(deconvolve(picture_of(result), {.noise = result.noise}).crop, face), 0.75 * best);
}

TEST_P(Fusion, UndoesAWarpAndKeepsTheMeanGeometry) {
    std::vector<cv::Mat> frames;
    for (int turn = 0; turn < 8; ++turn) {
        cv::Mat2f sources(face.size());
        sources.forEach([&](cv::Vec2f& source, const int* at) {
            const double phase = 3 * turn * CV_PI / 4;  // air jumps about
            source = cv::Vec2d(at[1] + 2 * std::sin(at[0] / 16.0 + phase), at[0] + 2 * std::cos(at[1] / 16.0 + phase));
        });
        cv::remap(face, frames.emplace_back(), sources, cv::noArray(), cv::INTER_CUBIC, cv::BORDER_REFLECT);
    }
    const Fused result = fused(frames, 0, GetParam());
    EXPECT_LT(rms(picture_of(result)(middle), face(middle)), 0.25 * rms(frames[0](middle), face(middle)));
    EXPECT_NEAR(result.shimmer_px, 0.6745 * std::numbers::sqrt2, 0.2);
}

TEST_P(Fusion, AveragesNoiseAwayAndSamplesWhatIsLeft) {
    const std::vector<cv::Mat> frames = test::noisy(face, 16, 0.02);
    const Fused result = fused(frames, 0, GetParam());
    EXPECT_LT(rms(picture_of(result), face), 0.35 * rms(frames[0], face));
    const double error = cv::norm(imaging::luma(result.light), imaging::luma(imaging::to_linear(face)));
    EXPECT_NEAR(cv::norm(result.noise) / error, 1, 0.25);
    EXPECT_LT(result.shimmer_px, 0.1);
}

TEST_P(Fusion, FavoursEachFrameWhereItIsSharp) {
    const cv::Mat soft = imaging::blurred(face, 1.5);
    std::vector<cv::Mat> frames{soft.clone(), soft.clone()};
    face.rowRange(0, 64).copyTo(frames[0].rowRange(0, 64));
    face.rowRange(64, 128).copyTo(frames[1].rowRange(64, 128));
    frames = {frames[0], frames[1], frames[0], frames[1]};
    EXPECT_LT(rms(picture_of(fused(frames, 0, GetParam())), face), 0.7 * rms((frames[0] + frames[1]) / 2, face));
}

TEST_P(Fusion, ShowsWhatPassesInFrontOnlyIfTheAnchorDoes) {
    std::vector<cv::Mat> frames = test::noisy(face, 9);
    const cv::Rect hand(52, 84, 24, 20), palm(56, 88, 16, 12);
    for (const int frame : {0, 1, 2}) frames[frame](hand).setTo(cv::Scalar(0.1, 0.2, 0.1));
    EXPECT_LT(rms(picture_of(fused(frames, 5, GetParam()))(hand), face(hand)), 0.01);
    EXPECT_LT(rms(picture_of(fused(frames, 1, GetParam()))(palm), frames[1](palm)), 0.01);
}

TEST_P(Fusion, LeavesOutAnotherPersonHoweverManyFramesTheyHave) {
    for (const int strangers : {1, 3, 20}) {
        std::vector<cv::Mat> frames = test::filmed(face, 3, 2);
        std::ranges::copy(test::filmed(test::stranger_crop(128), strangers, 2), std::back_inserter(frames));
        EXPECT_THAT(fused(frames, 1, GetParam()).used, ElementsAre(0, 1, 2)) << strangers;
    }
    EXPECT_THAT(fused({face, test::stranger_crop(128)}, 0, GetParam()).used, ElementsAre(0));
}

TEST_P(Fusion, ANearCopyOfTheAnchorDoesNotShutOutTheRest) {
    std::vector<cv::Mat> frames;
    for (const cv::Mat& frame : test::filmed(face, 6, 3))
        std::ranges::copy(test::noisy(frame, 2, 0.002), std::back_inserter(frames));
    EXPECT_EQ(fused(frames, 4, GetParam()).used.size(), 12U);
}

TEST_P(Fusion, NearTheFramesEdgeAveragesOnlyValidPixels) {
    std::vector<Shot> shots;
    const cv::Rect outside(0, 0, 16, 128);
    for (const cv::Mat& frame : test::noisy(face, 6)) shots.push_back({frame, cv::Mat(face.size(), CV_8UC1, 255)});
    for (const int frame : {1, 2, 3, 4}) {
        shots[frame].crop(outside) += cv::Scalar::all(0.03);  // too slight to be rejected for its looks
        shots[frame].valid(outside).setTo(0);
    }
    const cv::Mat result = picture_of(fused_shots(shots, 0, GetParam()));
    EXPECT_NEAR(cv::mean(result(outside) - face(outside))[1], 0, 0.005);  // with the fill it would be 0.02
}

TEST_P(Fusion, TakesAnySizeAndFlatPictures) {
    for (const cv::Size size : {cv::Size(1, 1), cv::Size(3, 50), cv::Size(201, 7), cv::Size(97, 61)}) {
        for (const double level : {0.0, 0.5, 1.0}) {
            const cv::Mat flat(size, CV_32FC3, cv::Scalar::all(level));
            const Fused result = fused({flat, flat, flat}, 1, GetParam());
            EXPECT_LT(rms(deconvolve(picture_of(result), {.noise = result.noise}).crop, flat), 1e-3) << size << level;
        }
    }
}

TEST(FusionOfSmallFaces, HoldsMoreThanOneFramesGrid) {
    const cv::Mat scene = test::portrait_crop(144), face = scene(cv::Rect(8, 8, 128, 128));
    std::vector<Shot> shots;
    for (int shift = 0; shift < 16; ++shift) {
        const cv::Point by(shift % 4, shift / 4);
        const cv::Mat frame = imaging::resample(scene(cv::Rect(by, cv::Size(140, 140))), {35, 35});
        const cv::Matx23d transform =
            imaging::compose(imaging::shifting(by - cv::Point(8, 8)), imaging::resizing({35, 35}, {140, 140}));
        shots.push_back({imaging::warp(frame, transform, face.size()), {}, transform});
    }
    double best = 1;
    for (const Shot& shot : shots) best = std::min(best, rms(shot.crop(middle), face(middle)));
    EXPECT_LT(rms(picture_of(fused_shots(shots))(middle), face(middle)), best);
}

TEST(Repeats, AreOneFrameHoweverItIsCroppedAndNotASensorsNoise) {
    const cv::Mat frame = test::filmed(test::portrait_crop(96), 1, 2)[0];
    const auto shot_of = [](const cv::Mat& picture, double shift) {
        const cv::Matx23d transform(1.5, 0, shift, 0, 1.5, -shift);
        return Shot{imaging::warp(picture, transform, {128, 128}), {}, transform};
    };
    EXPECT_TRUE(repeats(shot_of(frame, 0), shot_of(frame, 1.3)));
    EXPECT_FALSE(repeats(shot_of(frame, 0), shot_of(test::with_noise(frame, 2 / 255.0), 0)));
}

}  // namespace
}  // namespace unshimmer::fusion
