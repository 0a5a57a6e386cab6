#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>

#include "lib/fusion/camera.hpp"
#include "lib/fusion/spread_burst.hpp"
#include "lib/imaging/geometry.hpp"
#include "lib/imaging/warp.hpp"
#include "tests/lib/fusion/bursts.hpp"

namespace unshimmer::fusion {
namespace {

using test::rms;

const cv::Size size(192, 192);

class Scene : public testing::Test {
protected:
    /// The scene as a camera sees it whose picture is moved by `pose`.
    cv::Mat seen(const cv::Matx23d& pose) const {
        return imaging::warp(wide, imaging::compose(pose, imaging::shifting({-32, -32})), size);
    }

    /// With a textured square whose left edge is at `x`.
    static cv::Mat with_thing(const cv::Mat& picture, int x) {
        cv::Mat result = picture.clone();
        imaging::resample(test::stranger_crop(64), {48, 48}).copyTo(result(cv::Rect(x, 130, 48, 48)));
        return result;
    }

    static SpreadBurst::Still still_of(const std::vector<cv::Mat>& frames) {
        CameraTracker camera;
        SpreadBurst burst(0);
        for (const cv::Mat& frame : frames) burst.add(frame, camera.next(frame).pose);
        return burst.still();
    }

    static cv::Mat picture_of(const SpreadBurst::Still& still) { return imaging::to_srgb(still.fused.value().light); }

    const cv::Mat wide = imaging::resample(imaging::to_float(test::portrait()), {256, 256});
    const cv::Mat scene = seen(cv::Matx23d::eye());
};

double farthest_px(const cv::Matx23d& a, const cv::Matx23d& b) {
    double most = 0;
    for (const cv::Point2f corner : {cv::Point2f(0, 0), {191, 0}, {0, 191}, {191, 191}})
        most = std::max(most, cv::norm(imaging::transformed(a, corner) - imaging::transformed(b, corner)));
    return most;
}

TEST_F(Scene, TheCameraIsFollowedThroughShakePanRollAndZoomWhileAThingCrosses) {
    CameraTracker camera;
    for (int t = 0; t < 12; ++t) {
        const cv::Matx23d turned = cv::getRotationMatrix2D({96, 96}, 0.4 * t, 1 + 0.004 * t);
        const cv::Matx23d pose = imaging::compose(imaging::shifting({1.5 * t, 9 * std::sin(1.3 * t)}), turned);
        const auto found = camera.next(test::with_noise(with_thing(seen(pose), 130 - 8 * t), 0.005, t + 1));
        EXPECT_EQ(found.shot, 1) << t;
        EXPECT_LT(farthest_px(found.pose, pose), 0.5) << t;
    }
}

TEST_F(Scene, ACutStartsAShotAndTurbulenceAndFlatFramesDoNot) {
    CameraTracker camera;
    for (const cv::Mat& frame : test::filmed(scene, 8, 6)) EXPECT_EQ(camera.next(frame).shot, 1);
    cv::Mat other;
    cv::flip(scene, other, 0);
    EXPECT_EQ(camera.next(other).shot, 2);
    for (const cv::Mat& frame : test::noisy(cv::Mat(size, CV_32FC3, cv::Scalar::all(0.5)), 4))
        EXPECT_EQ(camera.next(frame).shot, 3);
}

TEST(SmoothedPose, FollowsAPanToItsEndsAndDropsTheShake) {
    std::vector<cv::Matx23d> poses(41);
    for (int t = 0; t < 41; ++t) poses[t] = imaging::shifting({3.0 * t, t % 2 == 0 ? 5.0 : -5.0});
    for (const int t : {0, 7, 20, 40}) EXPECT_NEAR(smoothed_pose(poses, t, 8)(0, 2), 3.0 * t, 1e-6);
    EXPECT_NEAR(smoothed_pose(poses, 20, 8)(1, 2), 0, 0.05);
}

TEST_F(Scene, AShakingCameraCostsTheStillNothing) {
    degrade::Turbulence air(size, {.d_over_r0 = 3, .correlation = 0}, 7);
    std::vector<cv::Mat> shaken(24);
    for (int t = 0; t < 24; ++t) {
        const double angle = t * 2 * CV_PI / 8;
        shaken[t] = air.film(seen(imaging::shifting({14 * std::cos(angle), 14 * std::sin(angle)})));
    }
    const double fixed = rms(picture_of(still_of(test::filmed(scene, 24, 3))), scene);
    EXPECT_LT(rms(picture_of(still_of(shaken)), scene), 1.06 * fixed);
}

TEST_F(Scene, AMovingThingStaysWholeAndLeavesNoGhost) {
    for (const int speed : {1, 5}) {
        degrade::Turbulence air(size, {.d_over_r0 = 2, .correlation = 0}, 7);
        std::vector<cv::Mat> frames(24);
        for (int t = 0; t < 24; ++t) frames[t] = air.film(with_thing(scene, 72 + speed * (t - 12)));
        const cv::Mat still = picture_of(still_of(frames)), truth = with_thing(scene, 72);
        for (const cv::Rect part : {cv::Rect(72, 130, 48, 48), cv::Rect(8, 130, 56, 48), cv::Rect(128, 130, 56, 48)})
            EXPECT_LT(rms(still(part), truth(part)), 1.1 * rms(frames[12](part), truth(part))) << speed << part;
    }
}

TEST_F(Scene, SmoothMovementIsNoShimmerAndIsNotBent) {
    std::vector<cv::Mat> frames(15);
    for (int t = 0; t < 15; ++t) frames[t] = test::with_noise(with_thing(scene, 60 + t * t / 16), 0.005, t + 1);
    const SpreadBurst::Still still = still_of(frames);
    EXPECT_LT(still.fused.value().shimmer_px, 0.08);
    EXPECT_LT(rms(picture_of(still), with_thing(scene, 63)), 0.01);
    EXPECT_GT(still_of(test::filmed(scene, 15, 1)).fused.value().shimmer_px, 0.3);
}

TEST_F(Scene, AStillTakesItsFramesFromAllOfALongShot) {
    SpreadBurst burst(8);
    for (int t = 0; t < 200; ++t) burst.add(imaging::luma(scene) * (1 - t / 2000.0), cv::Matx23d::eye());
    const SpreadBurst::Still still = burst.still();
    EXPECT_EQ(still.fused.value().used.size(), 8U);
    EXPECT_NEAR(cv::mean(picture_of(still))[0] / cv::mean(imaging::luma(scene))[0], 0.95, 0.012);
}

TEST_F(Scene, TakesAnySizeAndFlatPictures) {
    for (const cv::Size each : {cv::Size(1, 1), cv::Size(3, 50), cv::Size(201, 7), cv::Size(97, 61)}) {
        for (const double level : {0.0, 0.5, 1.0}) {
            const cv::Mat flat(each, CV_32FC3, cv::Scalar::all(level));
            EXPECT_LT(rms(picture_of(still_of({flat, flat, flat})), flat), 1e-3) << each << level;
        }
    }
}

}  // namespace
}  // namespace unshimmer::fusion
