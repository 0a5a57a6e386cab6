// The detector's labels, scenes and targets.

#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>
#include <unshimmer/opencv.hpp>

#include "lib/pairs/mining.hpp"
#include "lib/pairs/scene.hpp"
#include "lib/pairs/targets.hpp"
#include "lib/train/checkpoint.hpp"
#include "plugins/harness.hpp"
#include "tests/lib/pairs/photographs.hpp"
#include "tests/support/files.hpp"
#include "tests/support/mutation.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::pairs {
namespace {

using testing::HasSubstr;

const Label frontal{{{70, 60, 60, 80}, {{{85, 90}, {115, 90}, {100, 105}, {88, 120}, {112, 120}}}, 1}, true};

TEST(Labels, AFaceIsABoxWithOrWithoutLandmarksAndAScore) {
    const test::TemporaryFolder folder;
    folder.write("faces.json",
                 "\xEF\xBB\xBF"
                 R"({"version": 1, "none.png": [],  // a wall
        "a/b.jpg": [[1, 2, 3, 4], [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14], [5, 5, 0, 0],
                    [1, 2, 3, 4, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 0.5]]})");
    const auto all = read_labels(folder.path());
    ASSERT_EQ(all.size(), 2);
    EXPECT_EQ(all[0].file, folder / "a/b.jpg");
    ASSERT_EQ(all[0].labels.size(), 3);
    EXPECT_EQ(all[0].labels[0].face.box, cv::Rect2f(1, 2, 3, 4));
    EXPECT_TRUE(all[0].labels[0].is_sure() && !all[0].labels[0].has_landmarks);
    EXPECT_EQ(all[0].labels[1].face.landmarks[4], cv::Point2f(13, 14));
    EXPECT_FALSE(all[0].labels[2].is_sure() || all[0].labels[2].has_landmarks);
    EXPECT_TRUE(all[1].labels.empty());
}

TEST(Labels, AWrongFileIsRefusedWithItsEntry) {
    const test::TemporaryFolder folder;
    const auto read = [&] { read_labels(folder.path()); };
    EXPECT_THAT(test::error_of(read), HasSubstr("there is no faces.json"));
    for (const auto& [text, cause] : {std::pair{"{\n\"a.png\": [[1, 2,]]}", "line 2"},
                                      {"[]", "expected {"},
                                      {"{}", "lists no picture"},
                                      {R"({"version": 2})", "`version` is not 1"},
                                      {R"({"a.png": {}})", "`a.png` is not a list of faces"},
                                      {R"({"a.png": [1, 2, 3, 4]})", "face 1 of `a.png` is not a list of numbers"},
                                      {R"({"a.png": [[1, 2, 3, 4], [1, 2, 3]]})", "face 2 of `a.png` has 3 numbers"},
                                      {R"({"a.png": [[1, 2, 3, 2e6]]})", "over the limit of 1000000 px"},
                                      {R"({"a.png": [[9, 9, -3, 4]]})", "negative size"}}) {
        folder.write("faces.json", text);
        EXPECT_THAT(test::error_of(read), HasSubstr(cause));
    }
}

TEST(Labels, MutatedOnesAreRefusedByNameOrMakeScenes) {
    const test::TemporaryFolder folder;
    const auto attempt = [&](test::Random& random) {
        folder.write("faces.json",
                     test::mutated(R"({"a": [[9, 8, 30, 40, 15, 20, 30, 20, 22, 28, 16, 35, 29, 35, 1]]})", random));
        Dice dice(random());
        for (Photograph& photograph : read_labels(folder.path())) {
            photograph.kept = cv::Mat(60, 50, CV_8UC3, cv::Scalar::all(90));
            EXPECT_TRUE(cv::checkRange(cell_targets(draw_scene(photograph, {}, dice).labels, scene_side)));
        }
    };
    EXPECT_SOUND(test::survey("faces.json", attempt));
}

TEST(Targets, EachStrideLearnsItsOwnSizesAtTheCellsNearACentre) {
    // The face is 69.3 px, at (100, 100): only stride 16 learns it, at the four cells within 1.08 strides.
    const cv::Mat1f targets = cell_targets(std::array{frontal}, 192);
    ASSERT_EQ(targets.size(), cv::Size(17, 24 * 24 + 12 * 12 + 6 * 6));
    EXPECT_EQ(cv::countNonZero(targets.col(train::target::verdict) == 1), 4);
    EXPECT_EQ(cv::countNonZero(targets.rowRange(0, 576).col(train::target::verdict)), 0);
    EXPECT_EQ(cv::countNonZero(targets.rowRange(720, 756).col(train::target::verdict) == -1), 4);
    const float* cell = targets[576 + 5 * 12 + 6];  // row 5, column 6
    const std::vector<float> wanted{0.25,   1.25, 1.3220, 1.6096, -0.6875, 0.625,  1.1875, 0.625, 0.25,
                                    1.5625, -0.5, 2.5,    1,      2.5,     4.3301, 1,      1};
    EXPECT_THAT(std::vector(cell, cell + 17), testing::Pointwise(testing::FloatNear(1e-3), wanted));

    Label doubtful = frontal;
    doubtful.face.score = 0.5;
    EXPECT_EQ(cv::countNonZero(cell_targets(std::array{doubtful}, 192).col(train::target::verdict) == 1), 0);
    EXPECT_EQ(cv::countNonZero(cell_targets({}, 192)), 0);
}

TEST(Scenes, LabelsFollowThePixelsThroughTurnsMirrorsAndTiles) {
    cv::Mat picture(200, 200, CV_8UC3, cv::Scalar::all(0));
    for (const int eye : {0, 1})
        cv::circle(picture, frontal.face.landmarks.at(eye), 9, cv::Scalar::all(255), cv::FILLED);
    const std::vector<Photograph> some{{.labels = {frontal}, .kept = picture}};
    Dice dice(1);
    int checked = 0, rolled = 0, tiled = 0;
    for (int i = 0; i < 150; ++i) {
        const Scene scene = draw_scene(some[0], {.portraits = some, .rolled = 0.5}, dice);
        tiled += scene.labels.size() == 4;
        for (const Label& label : scene.labels) {
            const auto [left, right, nose, mouth, corner] = label.face.landmarks;
            EXPECT_GT((right - left).cross(mouth - left), 0) << "the first eye is on the image's left";
            rolled += std::abs(right.y - left.y) > 0.6 * (right.x - left.x);
            const auto is_inside = [](cv::Point at) { return cv::Rect(0, 0, scene_side, scene_side).contains(at); };
            if (scene.labels.size() > 1 || !std::ranges::all_of(label.face.landmarks, is_inside)) continue;
            const auto level = [&](cv::Point at) {
                return cv::mean(scene.image(cv::Rect(at, cv::Size(1, 1)))).dot({1, 1, 1}) / 3;
            };
            EXPECT_GT(std::min(level(left), level(right)), level(corner) + 15);
            ++checked;
        }
    }
    EXPECT_GT(checked, 80);
    EXPECT_GT(rolled, 25);
    EXPECT_GT(tiled, 10);
}

TEST(Scenes, APhotographWithAProfileWeighsMore) {
    Label profile = frontal;
    profile.face.landmarks[2].x = 120;
    EXPECT_EQ(weight_of({.labels = {frontal}}, 3), 1);
    EXPECT_EQ(weight_of({.labels = {frontal, profile}}, 3), 3);
}

/// A network that takes any bright spot for a face.
std::vector<face::Detection> bright_spots(const cv::Mat& scene) {
    cv::Mat grey;
    cv::cvtColor(scene, grey, cv::COLOR_RGB2GRAY);
    const cv::Rect spot = cv::boundingRect(grey > 150);
    const bool is_whole = (spot & cv::Rect(1, 1, scene_side - 2, scene_side - 2)) == spot;
    if (spot.area() < 100 || !is_whole) return {};
    return {{spot, {}, 0.9}};
}

Photograph with_a_spot() {
    cv::Mat picture(200, 200, CV_8UC3, cv::Scalar::all(0));
    cv::circle(picture, {100, 100}, 30, cv::Scalar::all(255), cv::FILLED);
    return {.kept = picture};
}

TEST(Mining, FindsFalseFacesAndNoLabelledOne) {
    Photograph photograph = with_a_spot();
    const std::vector<HardNegative> found = mine_hard_negatives(photograph, bright_spots, 40, 1);
    EXPECT_GT(found.size(), 10);
    for (const HardNegative& negative : found) {
        const auto again = bright_spots(draw_background(photograph, negative.seed).image);
        EXPECT_LT(cv::norm(imaging::centre_of(again.at(0).box) - negative.centre), 0.01);
    }
    photograph.labels = {frontal};
    EXPECT_THAT(mine_hard_negatives(photograph, bright_spots, 40, 1), testing::IsEmpty());
}

TEST(Mining, SomeScenesThenShowAFalseFaceAsBackground) {
    const Photograph spotted = with_a_spot(), dark{.labels = {frontal}, .kept = cv::Mat::zeros(200, 200, CV_8UC3)};
    const std::vector<HardNegative> found = mine_hard_negatives(spotted, bright_spots, 20, 1);
    Dice dice(1);
    int misleading = 0;
    for (int i = 0; i < 100; ++i) {
        const Scene scene = draw_scene(dark, {.hard_negatives = found}, dice);
        misleading += scene.labels.empty() && !bright_spots(scene.image).empty();
    }
    EXPECT_THAT(misleading, testing::AllOf(testing::Gt(4), testing::Lt(30)));
}

TEST(SceneEpochs, AResumedRunHasTheSameScenesAndAMissingPictureIsNamed) {
    const test::TemporaryFolder folder;
    const std::string path = test::write_photographs(folder / "all", 7), output = folder / "out.safetensors";
    std::filesystem::remove(path + "/3.png");
    const auto run = [&](int memory) {
        plugins::Harness source(
            test::plugin_file("epochs"), "scene-epochs",
            {{"path", path}, {"batch", 2}, {"steps", 4}, {"memory", memory}, {"resume", true}, {"output", output}});
        auto ticks = source.read_clip(source.clips().at(0));
        EXPECT_THAT(source.damage(), testing::ElementsAre(HasSubstr("3.png")));
        return ticks;
    };
    const auto unbroken = run(100);
    train::write_checkpoint(output, {"detector", {3, 1}, {}});
    const auto resumed = run(0);
    ASSERT_EQ(unbroken.size(), 5);
    ASSERT_EQ(resumed.size(), 2);
    for (const char* field : {"image", "targets"}) {
        const auto last = [&](const std::vector<Value>& ticks) { return ticks.back()["scenes"].at(1).image(field); };
        EXPECT_EQ(cv::norm(last(resumed), last(unbroken)), 0);
        EXPECT_GT(cv::norm(last(resumed), unbroken[3]["scenes"].at(1).image(field)), 0);
    }
}

}  // namespace
}  // namespace unshimmer::pairs
