#include "lib/face/detector.hpp"

#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>
#include <set>

#include "lib/face/scan.hpp"
#include "lib/face/tiles.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "tests/lib/imaging/portrait.hpp"

namespace unshimmer::face {
namespace {

using namespace imaging;

Detector detector() { return Detector(load_scan(default_detector, network::backend_for("auto"))); }

/// The portrait, transformed, on a grey picture.
cv::Mat staged(const cv::Matx23d& transform, cv::Size size) {
    cv::Mat picture = converted(warp(test::portrait(), transform, size), CV_8UC3);
    return picture.setTo(cv::Scalar::all(110), ~validity({512, 512}, transform, size));
}

/// Turns and scales the portrait about its nose, and puts that at `place`.
cv::Matx23d moved(double scale, double degrees, cv::Point2d place) {
    return compose(shifting(place),
                   compose(cv::getRotationMatrix2D_({0, 0}, degrees, scale), shifting(-test::portrait_landmarks()[2])));
}

/// Expects the portrait's face and no other sure one, with landmarks within this share of its eye distance.
void expect_only_face(const std::vector<Detection>& faces, const cv::Matx23d& transform, double tolerance = 0.12) {
    ASSERT_FALSE(faces.empty());
    constexpr double start_score = 0.8;  // of a track
    EXPECT_GT(faces[0].score, start_score);
    EXPECT_TRUE(faces.size() == 1 || faces[1].score < start_score);
    const Landmarks found = transformed(inverse(transform), faces[0].landmarks), truth = test::portrait_landmarks();
    for (std::size_t i = 0; i < truth.size(); ++i)
        EXPECT_LT(cv::norm(found[i] - truth[i]), tolerance * eye_distance(truth)) << i;
}

TEST(Tiles, PicturesOfAnySizeAreCoveredOnceByFewShapes) {
    cv::RNG random(1);
    std::set<int> shapes;
    for (int i = 0; i < 300; ++i) {
        const cv::Size size(random.uniform(1, 60 + 10 * i), random.uniform(1, 60 + 10 * i));
        const cv::Point point(random.uniform(0, size.width), random.uniform(0, size.height));
        const cv::Rect surroundings = cv::Rect(point.x - 31, point.y - 31, 63, 63) & cv::Rect({}, size);
        int owners = 0;
        for (const Tile& tile : tiles_of(size)) {
            shapes.insert(tile.area.area());
            if (!tile.core.contains(point)) continue;
            ++owners;
            EXPECT_EQ(tile.area & surroundings, surroundings) << size;
        }
        EXPECT_EQ(owners, 1) << size;
    }
    EXPECT_LE(shapes.size(), 7);
}

TEST(Detector, FindsAFaceOfAnySizeEvenOnASeamBetweenTiles) {
    const Detector faces = detector();
    for (const double scale : {0.2, 0.5, 1.0, 2.0, 5.0}) {
        SCOPED_TRACE(scale);
        const cv::Matx23d transform = moved(scale, 0, {640, 370});
        expect_only_face(faces.find(staged(transform, {1280, 720})), transform, scale < 0.5 ? 0.25 : 0.12);
    }
}

TEST(Detector, FindsATightlyCroppedATiltedAndAHalfHiddenFace) {
    const Detector faces = detector();
    for (const cv::Matx23d& transform : {moved(2.6, 0, {128, 140}), moved(1, 30, {128, 128}), moved(1, 0, {25, 128})}) {
        SCOPED_TRACE(transform);
        expect_only_face(faces.find(staged(transform, {256, 256})), transform, 0.2);
    }
}

TEST(Detector, FindsTwelveBitsInSixteenAndNonSquarePixels) {
    const Detector faces = detector();
    const cv::Mat picture = test::portrait()(cv::Rect(0, 0, 400, 250));
    expect_only_face(faces.find(converted(picture, CV_16UC1) / 16), cv::Matx23d::eye());
    expect_only_face(faces.find(resample(picture, {200, 250}), 2), resizing({400, 250}, {200, 250}));
}

TEST(Detector, FindsNothingWhereThereIsNoFace) {
    const Detector faces = detector();
    for (const cv::Size size : {cv::Size(1, 1), cv::Size(300, 3), cv::Size(200, 200)}) {
        EXPECT_TRUE(faces.find(cv::Mat::zeros(size, CV_8UC1)).empty()) << size;
    }
    const cv::Mat suit = test::portrait()(cv::Rect(0, 256, 256, 256));
    for (const Detection& face : faces.find(suit)) EXPECT_LT(face.score, 0.7);
}

TEST(Detector, FindsAFaceNearWhereItWasAndNoFarther) {
    const Detector faces = detector();
    const cv::Matx23d transform = moved(0.5, 0, {300, 100});
    const cv::Mat picture = staged(transform, {600, 200});
    expect_only_face(faces.find_near(picture, {{220, 50, 45, 55}}), transform);
    EXPECT_TRUE(faces.find_near(picture, {{10, 50, 45, 55}}).empty());
}

TEST(Detector, ASecondLookCorrectsRoughLandmarks) {
    const Landmarks rough = transformed(moved(1.15, 8, {230, 120}), test::portrait_landmarks());
    expect_only_face({detector().refined(test::portrait(), rough).value()}, cv::Matx23d::eye());
}

TEST(Detector, AnotherKindOfModelIsRefusedByName) {
    EXPECT_THAT([] { load_scan("lttgan", network::Backend::opencv); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("lttgan.safetensors")));
}

}  // namespace
}  // namespace unshimmer::face
