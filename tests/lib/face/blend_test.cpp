#include "lib/face/blend.hpp"

#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

#include "lib/face/crop.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "tests/lib/imaging/portrait.hpp"

namespace unshimmer::face {
namespace {

using namespace imaging;
using test::rms;

const cv::Rect cheeks(195, 90, 60, 60);

Placement placement() { return place_face(test::portrait_landmarks(), 1, 256); }

cv::Mat blended(const cv::Mat& frame, const Patch& patch) {
    cv::Mat canvas = frame.clone();
    blend_in(canvas, frame, patch);
    return canvas;
}

TEST(Crop, IsAtTheFacesOwnResolutionRoundedUp) {
    EXPECT_NEAR(native_side(template_points(Template::ffhq, 300), 1), 300, 0.01);
    EXPECT_EQ(crop_side(40), 128);
    EXPECT_EQ(crop_side(128), 128);
    EXPECT_EQ(crop_side(129), 256);
    EXPECT_EQ(crop_side(5000), 1024);
}

TEST(Crop, SquaresNonSquarePixels) {
    const cv::Mat square = test::portrait(), narrow = resample(square, {256, 512});
    const Landmarks landmarks = transformed(resizing(square.size(), narrow.size()), test::portrait_landmarks());
    EXPECT_NEAR(eye_distance(landmarks, 2), eye_distance(test::portrait_landmarks(), 1), 1e-3);
    EXPECT_LT(rms(cut(narrow, place_face(landmarks, 2, 256)), cut(square, placement())), 0.025);
}

TEST(Blend, AnUnchangedCropChangesNothing) {
    for (const int type : {CV_8UC3, CV_16UC1}) {
        const cv::Mat frame = converted(test::portrait(), type);
        EXPECT_EQ(cv::norm(blended(frame, {cut(frame, placement()), placement().transform}), frame), 0);
    }
}

TEST(Blend, ChangesOnlyAnOvalWithNoSeam) {
    const cv::Mat frame(512, 512, CV_16UC1, 20001);
    const cv::Mat result = blended(frame, {cut(frame, placement()) + cv::Scalar::all(0.2), placement().transform});
    const cv::Mat change = to_float(result) - to_float(frame);
    EXPECT_NEAR(cv::mean(change(cheeks))[0], 0.2, 1e-4);

    const cv::Mat square = validity({256, 256}, inverse(placement().transform), frame.size());
    EXPECT_EQ(cv::countNonZero((result != frame) & ~square), 0);
    EXPECT_LT(cv::countNonZero(result != frame), 0.62 * cv::countNonZero(square));
    EXPECT_LT(cv::norm(change.rowRange(1, 512), change.rowRange(0, 511), cv::NORM_INF), 0.2 / 12);
}

TEST(Blend, OpacityScalesTheChange) {
    const cv::Mat frame = to_float(test::portrait()), crop = cut(frame, placement()) * 0.5;
    const cv::Mat full = blended(frame, {crop, placement().transform});
    EXPECT_LT(rms(blended(frame, {crop, placement().transform, 0.5F}), (full + frame) / 2), 1e-6);
}

TEST(Blend, NeverSoftensAFaceThatIsLargerThanItsCrop) {
    const cv::Mat frame = to_float(test::portrait());
    const Placement small = place_face(test::portrait_landmarks(), 1, 64);
    const cv::Mat result = blended(frame, {cut(frame, small) + cv::Scalar::all(0.01), small.transform});
    EXPECT_LT(rms(result(cheeks), frame(cheeks) + cv::Scalar::all(0.01)), 1e-4);
}

TEST(Blend, NoiseThatARestorerRemovedDoesNotComeBack) {
    const cv::Mat clean = blurred(to_float(test::portrait()), 2), noisy = test::with_noise(clean, 0.03);
    const cv::Mat result = blended(noisy, {cut(clean, placement()), placement().transform});
    EXPECT_LT(rms(result(cheeks), clean(cheeks)), 0.003);
}

TEST(Blend, NoFillLeaksInAtTheBorder) {
    const cv::Mat frame(512, 215, CV_8UC3, cv::Scalar(200, 150, 100));
    EXPECT_EQ(cv::norm(blended(frame, {blurred(cut(frame, placement()), 3), placement().transform}), frame), 0);
}

TEST(Blend, AWholeCropReplacesTheFrameToItsCorners) {
    const cv::Mat frame = test::portrait().rowRange(0, 300), other = test::portrait().rowRange(200, 500);
    EXPECT_EQ(cv::norm(blended(frame, {to_float(other), cv::Matx23d::eye(), 1, true}), other), 0);
}

}  // namespace
}  // namespace unshimmer::face
