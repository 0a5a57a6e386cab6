// `detect`, `follow` and `track`.

#include <gmock/gmock.h>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/nodes/face/nodes.hpp"

namespace unshimmer::test {
namespace {

using namespace imaging;
using testing::ElementsAre;

/// A frame that is too large to search every time, with the portrait at half size, `x` pixels from the left.
Value tick_with_face_at(std::optional<int> x) {
    cv::Mat image(256, 448, CV_8UC3, cv::Scalar::all(110));
    if (x) resample(portrait(), {256, 256}).copyTo(image(cv::Rect(*x, 0, 256, 256)));
    return Value::record({{"frame", Value::record({{"image", image}, {"time", 0.5}})}});
}

/// The ticks, with `faces` as a node leaves them.
std::vector<Value> through(plugins::Harness& node, std::vector<Value> ticks) {
    const std::vector<Value> outputs = node.run_clip(ticks);
    for (std::size_t i = 0; i < ticks.size(); ++i) ticks[i] = ticks[i].with("faces", outputs[i]["faces"]);
    return ticks;
}

std::vector<Value> searched_and_followed(const std::vector<Value>& ticks) {
    auto detect = face_node("detect", {{"every", 4}});
    auto follow = face_node("follow", {{"every", 4}});
    return through(follow, through(detect, ticks));
}

cv::Point2f nose_in(const Value& tick) { return tick["faces"].at(0).get<Landmarks>("landmarks")[2]; }

TEST(DetectNode, GivesAUsableFaceOrAnEmptyList) {
    auto detect = face_node("detect", {{"min_score", 0.7}});
    const std::vector<Value> ticks = through(detect, {tick_with_face_at(0), tick_with_face_at({})});
    ASSERT_EQ(ticks[0]["faces"].size(), 1);
    EXPECT_EQ(ticks[0]["faces"].at(0).get<std::string>("status"), "ok");
    EXPECT_EQ(ticks[0]["faces"].at(0).get<double>("opacity"), 1);
    EXPECT_LT(cv::norm(nose_in(ticks[0]) - portrait_landmarks()[2] / 2), 3);
    EXPECT_THAT(ticks[1].get<std::vector<Value>>("faces"), testing::IsEmpty());
}

TEST(DetectNode, SkipsOnlyLargeFrames) {
    auto detect = face_node("detect", {{"every", 2}});
    const Value large = tick_with_face_at(0);
    const Value small = Value::record({{"frame", Value::record({{"image", resample(portrait(), {200, 200})}})}});
    std::vector<bool> searched;
    for (const Value& tick : through(detect, {large, large, large, small})) searched.push_back(tick.has("faces"));
    EXPECT_THAT(searched, ElementsAre(true, false, true, true));
}

TEST(DetectNode, AMissingModelIsRefusedByNameUnlessNoneIsNeeded) {
    EXPECT_THAT([] { face_node("detect", {{"model", "absent.onnx"}}); },
                testing::ThrowsMessage<std::exception>(testing::HasSubstr("absent.onnx")));
    EXPECT_NO_THROW(face_node("detect", {{"model", "absent.onnx"}, {"aligned", true}}));
}

TEST(FollowNode, FindsAMovingNewcomerInEveryFrameFromTheirFirst) {
    std::vector<Value> ticks(2, tick_with_face_at({}));
    for (int x = 0; x < 180; x += 20) ticks.push_back(tick_with_face_at(x));
    ticks = searched_and_followed(ticks);
    EXPECT_EQ(ticks[1]["faces"].size(), 0);
    for (int i = 2; i < std::ssize(ticks); ++i) {
        ASSERT_GT(ticks[i]["faces"].size(), 0) << i;
        EXPECT_NEAR(nose_in(ticks[i]).x, portrait_landmarks()[2].x / 2 + 20 * (i - 2), 3) << i;
    }
}

TEST(FollowNode, AFrozenClipHasTheSameFaceInSearchedAndSkippedFrames) {
    const std::vector<Value> ticks = searched_and_followed(std::vector(7, tick_with_face_at(50)));
    for (const Value& tick : ticks) EXPECT_EQ(nose_in(tick), nose_in(ticks[0]));
}

TEST(TrackNode, NumbersATrackAndMarksItsLastFace) {
    for (const int length : {1, 9, 10, 12}) {
        auto detect = face_node("detect");
        auto track = face_node("track");
        const auto ticks = through(track, std::vector(length, through(detect, {tick_with_face_at(50)})[0]));
        for (int i = 0; i < length; ++i) {
            ASSERT_EQ(ticks[i]["faces"].size(), 1);
            const Face face = ticks[i]["faces"].at(0);
            EXPECT_EQ(face.get<int>("track"), 1);
            EXPECT_EQ(face.get<int>("frame"), i);
            EXPECT_EQ(face.get<double>("time"), 0.5);
            EXPECT_EQ(face.get<double>("opacity"), 1);
            EXPECT_EQ(face.get<bool>("last"), i == length - 1);
        }
        EXPECT_EQ(track.count("tracks"), 1);
    }
}

TEST(TrackNode, ATickWithNothingEndsATrackBeforeIt) {
    auto detect = face_node("detect");
    auto track = face_node("track");
    std::vector ticks(11, through(detect, {tick_with_face_at(50)})[0]);
    ticks[5] = Value::record();
    ticks = through(track, ticks);
    EXPECT_TRUE(ticks[4]["faces"].at(0).get<bool>("last"));
    EXPECT_EQ(ticks[6]["faces"].at(0).get<int>("track"), 2);
}

TEST(TrackNode, WholeFramesAreOneTrackWhateverTheyShow) {
    auto detect = face_node("detect", {{"aligned", true}});
    auto track = face_node("track");
    const auto ticks = through(track, through(detect, {tick_with_face_at(0), tick_with_face_at({})}));
    EXPECT_FALSE(ticks[0]["faces"].at(0).get<bool>("last"));
    EXPECT_TRUE(ticks[1]["faces"].at(0).get<bool>("last"));
    EXPECT_EQ(ticks[1]["faces"].at(0).get<int>("track"), 1);
}

}  // namespace
}  // namespace unshimmer::test
