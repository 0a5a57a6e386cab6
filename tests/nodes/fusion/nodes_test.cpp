#include <gmock/gmock.h>

#include <unshimmer/opencv.hpp>

#include "lib/imaging/warp.hpp"
#include "plugins/harness.hpp"
#include "tests/lib/fusion/bursts.hpp"
#include "tests/support/files.hpp"

namespace unshimmer {
namespace {

using plugins::Harness;
using test::rms;
using testing::ElementsAre;
using Track = std::vector<Face>;

/// A face for each crop; an empty crop is a head that has turned away.
Track track_of(const std::vector<cv::Mat>& crops, int track = 1) {
    Track faces;
    for (const cv::Mat& crop : crops) {
        const std::size_t frame = faces.size();
        faces.push_back(Value::record({{"crop", crop},
                                       {"status", crop.empty() ? "turned" : "ok"},
                                       {"track", track},
                                       {"last", frame + 1 == crops.size()},
                                       {"frame", frame},
                                       {"time", frame / 10.0}}));
    }
    return faces;
}

/// Each tick's outputs, for tracks that start together. The first is the longest. Every frame is a key,
/// unless `key_every` is given.
std::vector<Value> fuse(const std::vector<Track>& tracks, std::initializer_list<Field> params) {
    std::vector<Value> ticks;
    for (std::size_t tick = 0; tick < tracks[0].size(); ++tick) {
        std::vector<Face> faces;
        for (const Track& track : tracks) {
            if (tick < track.size()) faces.push_back(track[tick]);
        }
        ticks.push_back(Value::record({{"faces", faces}}));
    }
    return Harness(test::plugin_file("fusion"), "fuse", Value::record({{"key_every", 1}}).with(params).fields())
        .run_clip(ticks);
}

Face still_of(const Track& track, const Value& frames = {}) {
    return fuse({track}, {{"video", false}, {"stills", true}, {"frames", frames}}).back()["stills"].at(0);
}

TEST(Fuse, MakesAStillOfEachPoseOnRequest) {
    std::vector<cv::Mat> crops = test::noisy(test::portrait_crop(128), 10);
    std::ranges::copy(test::noisy(test::stranger_crop(128), 6), std::back_inserter(crops));
    const Value stills = fuse({track_of(crops)}, {{"video", false}, {"stills", true}, {"poses", 3}}).back()["stills"];
    ASSERT_EQ(stills.size(), 2);
    EXPECT_FALSE(stills.at(0).has("pose"));
    EXPECT_EQ(stills.at(1).get<int>("pose"), 2);
    EXPECT_EQ(stills.at(0).get<int>("fused") + stills.at(1).get<int>("fused"), 16);
}

std::vector<int> fused_counts(const std::vector<Value>& ticks) {
    std::vector<int> counts;
    counts.reserve(ticks.size());
    for (const Value& tick : ticks) counts.push_back(tick["faces"].at(0).get_or("fused", 0));
    return counts;
}

class FuseNode : public testing::Test {
protected:
    const cv::Mat face = test::portrait_crop(64);
};

TEST_F(FuseNode, SlidesAWindowAlongATrack) {
    const Track track = track_of(test::noisy(face, 7));
    EXPECT_THAT(fused_counts(fuse({track}, {{"frames", 5}})), ElementsAre(3, 4, 5, 5, 5, 4, 3));
    EXPECT_THAT(fused_counts(fuse({track}, {{"frames", 2}})), ElementsAre(2, 2, 2, 2, 2, 2, 1));
}

TEST_F(FuseNode, FusesOnlyKeyFramesAndATracksLastIfTweensAreRead) {
    const auto ticks = fuse({track_of(test::noisy(face, 8))}, {{"key_every", 3}});
    EXPECT_THAT(fused_counts(ticks), ElementsAre(8, 0, 0, 8, 0, 0, 8, 8));
    EXPECT_EQ(ticks[1]["faces"].at(0).get<std::string>("status"), "between");
    EXPECT_EQ(ticks[1]["tweens"].size(), 1U);
}

TEST_F(FuseNode, MakesALargeCropSmallerOnlyIfItHasNoFineDetail) {
    const auto side_for = [](const cv::Mat& crop, int key_every) {
        return fuse({track_of(test::noisy(crop, 3))}, {{"key_every", key_every}})[0]["faces"].at(0).image("crop").cols;
    };
    const cv::Mat soft = test::portrait_crop(512), detailed = soft.clone();
    for (int x = 200; x < 300; x += 3) detailed(cv::Rect(x, 220, 1, 60)) = cv::Scalar::all(0);
    EXPECT_EQ(side_for(soft, 4), 256);
    EXPECT_EQ(side_for(detailed, 4), 512);
    EXPECT_EQ(side_for(soft, 1), 512);
}

TEST_F(FuseNode, NeverMixesTracksHoweverAlike) {
    const cv::Mat twin = face * 0.9;
    const auto ticks = fuse({track_of(test::noisy(face, 6)), track_of(test::noisy(twin, 4), 2)}, {{"stills", true}});
    EXPECT_LT(rms(ticks[2]["faces"].at(0).image("crop"), face), 0.007);
    EXPECT_LT(rms(ticks[2]["faces"].at(1).image("crop"), twin), 0.007);
    EXPECT_EQ(ticks[2]["stills"].size(), 0U);
    EXPECT_EQ(ticks[3]["stills"].at(0).get<int>("fused"), 4);
    EXPECT_EQ(ticks[5]["stills"].at(0).get<int>("fused"), 6);
}

TEST_F(FuseNode, CountsARepeatedFrameOnce) {
    const auto frames = test::noisy(face, 3);
    const Track doubled = track_of({frames[0], frames[0], frames[1], frames[1], frames[2], frames[2]});
    EXPECT_THAT(fused_counts(fuse({doubled}, {})), testing::Each(3));
    EXPECT_THAT(still_of(doubled).get<std::vector<int>>("frames_used"), ElementsAre(0, 2, 4));
    for (const Value& tick : fuse({track_of({face, face, face})}, {})) {
        EXPECT_EQ(cv::norm(tick["faces"].at(0).image("crop"), face), 0);
    }
}

TEST_F(FuseNode, LeavesAPictureAsItIsEvenIfBlurred) {
    const cv::Mat soft = imaging::blurred(face, 2);
    const Value tick = fuse({track_of({soft})}, {{"stills", true}})[0];
    const auto change = [&](const Value& faces, bool fused_only) {
        Harness deconvolve(test::plugin_file("fusion"), "deconvolve", {{"fused_only", fused_only}});
        return cv::norm(deconvolve.process({{"faces", faces}})["faces"].at(0).image("crop"), soft);
    };
    EXPECT_EQ(change(tick["faces"], true), 0);
    EXPECT_EQ(change(tick["stills"], true), 0);
    EXPECT_GT(change(tick["stills"], false), 0);
}

TEST_F(FuseNode, OneFrameMeansTheMiddleOneAlone) {
    for (const int length : {1, 2, 5, 32, 99}) {
        EXPECT_EQ(still_of(track_of(std::vector(length, face)), 1).get<int>("best_frame"), length / 2);
    }
    const Face still = still_of(track_of(std::vector(3000, face)), 1);
    EXPECT_NEAR(still.get<int>("best_frame"), 1500, 30);
    EXPECT_EQ(cv::norm(still.image("crop"), face), 0);
}

TEST_F(FuseNode, AStillIsOfTheSharpestFramesAndSpansItsTrack) {
    auto frames = test::noisy(imaging::blurred(face, 1.5), 12);
    const auto sharp = test::noisy(face, 3);
    frames[2] = sharp[0], frames[3] = sharp[1], frames[8] = sharp[2];
    frames.front() = frames.back() = cv::Mat();
    const Face still = still_of(track_of(frames), 3);
    EXPECT_THAT(still.get<std::vector<int>>("frames_used"), ElementsAre(2, 3, 8));
    EXPECT_THAT(still.get<int>("best_frame"), testing::AnyOf(2, 3, 8));
    EXPECT_EQ(still.get<int>("first_frame"), 0);
    EXPECT_EQ(still.get<int>("last_frame"), 11);
    EXPECT_DOUBLE_EQ(still.get<double>("last_time"), 1.1);
}

TEST_F(FuseNode, AStillKeepsABoundedNumberOfFrames) {
    EXPECT_EQ(still_of(track_of(test::noisy(face, 150))).get<int>("fused"), 64);
}

TEST_F(FuseNode, AStillListsTheFramesThatShowedSomethingElse) {
    auto frames = test::noisy(face, 10);
    frames[4] = test::stranger_crop(64);
    EXPECT_THAT(still_of(track_of(frames)).get<std::vector<int>>("frames_rejected"), ElementsAre(4));
}

TEST_F(FuseNode, ATrackWithNoUsableFaceGivesAStillThatSaysWhy) {
    const Track track = track_of({cv::Mat(), cv::Mat()});
    EXPECT_EQ(still_of(track).get<std::string>("status"), "turned");
    EXPECT_THAT(fused_counts(fuse({track}, {})), ElementsAre(0, 0));
}

TEST_F(FuseNode, FusesAcrossAChangeOfCropSize) {
    const cv::Mat large = test::portrait_crop(128), small = imaging::resample(large, {64, 64});
    const auto ticks = fuse({track_of({small, test::with_noise(small, 0.01), test::with_noise(large, 0.01)})}, {});
    EXPECT_THAT(fused_counts(ticks), testing::Each(3));
    EXPECT_LT(rms(ticks[0]["faces"].at(0).image("crop"), small), 0.015);
    EXPECT_LT(rms(ticks[2]["faces"].at(0).image("crop"), large), rms(imaging::resample(small, large.size()), large));
}

TEST_F(FuseNode, OneGeneratedFrameMarksAllThatItEnters) {
    Track track = track_of(test::noisy(face, 5));
    track[0] = track[0].with("generated", true);
    const auto ticks = fuse({track}, {{"frames", 3}});
    EXPECT_TRUE(ticks[1]["faces"].at(0).get<bool>("generated"));
    EXPECT_FALSE(ticks[2]["faces"].at(0).get<bool>("generated"));
}

}  // namespace
}  // namespace unshimmer
