// Augmenting and degrading.

#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>
#include <unshimmer/opencv.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/pairs/augment.hpp"
#include "lib/pairs/camera.hpp"
#include "lib/pairs/spoil.hpp"
#include "plugins/harness.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/support/files.hpp"

namespace unshimmer::pairs {
namespace {

cv::Mat face_of(int side) { return imaging::converted(test::portrait_crop(side), CV_8UC3); }

/// Where the light in a picture is, on average.
cv::Point2d centre_of_light(const cv::Mat& picture) {
    const cv::Mat light = imaging::luma(picture);
    const cv::Moments moments = cv::moments(cv::max(light - (light.at<float>(0, 0) + 0.05), 0));
    return {moments.m10 / moments.m00, moments.m01 / moments.m00};
}

cv::Mat spot(int side, cv::Point at) {
    cv::Mat picture(side, side, CV_8UC3, cv::Scalar::all(40));
    cv::circle(picture, at, side / 8, cv::Scalar::all(230), cv::FILLED);
    return picture;
}

TEST(Augment, FlipsHalfOfTheFacesAndMovesThemALittle) {
    Dice dice(1);
    int flipped = 0;
    double most_error = 0;
    for (int i = 0; i < 200; ++i) {
        const cv::Point2d at = centre_of_light(augmented(spot(80, {25, 40}), 64, 1, dice));
        flipped += at.x > 32;
        most_error = std::max(most_error, cv::norm(at - cv::Point2d(at.x > 32 ? 43.1 : 19.9, 31.9)));
    }
    EXPECT_NEAR(flipped, 100, 25);
    EXPECT_THAT(most_error, testing::AllOf(testing::Gt(2), testing::Lt(5)));
}

TEST(Augment, TheOddFaceIsGreyAndAnAmountOfZeroOnlyResamples) {
    const cv::Mat face = face_of(40);
    Dice dice(2);
    int grey = 0;
    for (int i = 0; i < 1000; ++i) {
        const cv::Scalar mean = cv::mean(augmented(face, 32, 1, dice));
        grey += std::abs(mean[0] - mean[2]) < 0.1;
    }
    EXPECT_NEAR(grey, 40, 18);
    EXPECT_EQ(cv::norm(augmented(face, 32, 0, dice), imaging::resample(face, {32, 32})), 0);
}

TEST(Camera, AWobbleHasItsSizeAndMovesNothingOnAverage) {
    cv::Mat2f places(96, 96);
    places.forEach([](cv::Vec2f& place, const int* at) { place = cv::Vec2f(at[1], at[0]); });
    Dice dice(3);
    cv::Scalar mean, deviation;
    cv::meanStdDev(wobbled(places, 1.5, 5, dice) - places, mean, deviation);
    EXPECT_LT(cv::norm(mean), 0.15);
    EXPECT_NEAR(cv::norm(deviation) / std::sqrt(2), 1.5, 0.1);
}

TEST(Spoil, TheMixHasEachKindInItsShare) {
    const Spoiler spoiler(0.1);
    Dice dice(4);
    std::map<std::string_view, double> shares;
    for (int i = 0; i < 10000; ++i) shares[spoiler.draw_kind(dice)] += 1e-4;
    for (const auto& [kind, share] : {std::pair{"elastic", 0.25},
                                      {"turbulence", 0.25},
                                      {"recorded", 0.1},
                                      {"averaged", 0.15},
                                      {"filmed", 0.1},
                                      {"mild", 0.15}})
        EXPECT_NEAR(shares[kind], share, 0.015) << kind;
}

TEST(Spoil, EveryKindLosesDetailButKeepsThePlaceAndTheColourAtAnySize) {
    const Spoiler spoiler(0);
    for (const int side : {32, 128}) {
        const cv::Mat face = face_of(side), marked = spot(side, {side / 2, side / 2});
        std::map<std::string_view, double> error;
        for (const auto* kind : {"elastic", "turbulence", "averaged", "filmed", "mild", "lttgan", "atddpm", "blind"}) {
            SCOPED_TRACE(testing::Message() << kind << " at " << side);
            constexpr int draws = 10;
            Dice dice(5);
            cv::Point2d drift;
            for (int i = 0; i < draws; ++i) {
                const cv::Mat seen = spoiler(face, kind, dice);
                ASSERT_EQ(seen.type(), CV_8UC3);
                ASSERT_EQ(seen.size(), face.size());
                EXPECT_LT(cv::norm(cv::mean(seen) - cv::mean(face), cv::NORM_INF),
                          20);  // blur in linear light brightens
                error[kind] += test::rms(seen, face) / draws;
                drift += (centre_of_light(spoiler(marked, kind, dice)) - centre_of_light(marked)) / draws;
            }
            EXPECT_THAT(error[kind], testing::AllOf(testing::Gt(0.5), testing::Lt(35)));
            EXPECT_LT(cv::norm(drift), 0.012 * side);
        }
        EXPECT_LT(error["mild"], error["averaged"]);
        EXPECT_LT(error["blind"], error["lttgan"]);
    }
}

TEST(Spoil, AFacesSeedAloneDecidesAndHeldOutFacesMayHaveAnotherKind) {
    plugins::Harness augment(test::plugin_file("epochs"), "augment", {{"size", 64}});
    plugins::Harness spoil(test::plugin_file("spoil"), "spoil", {{"kind", "filmed"}, {"scored_on", "mild"}});
    const auto face = [](int seed, bool held_out = false) {
        return Value::record({{"picture", face_of(80)}, {"seed", seed}, {"held_out", held_out}});
    };
    const Value batch = Value::record({{"faces", Value::list({face(1), face(2), face(1), face(1, true)})}});
    const std::vector<Value> ticks = spoil.run_clip(augment.run_clip({batch, batch}));
    const auto crop = [&](int tick, int item) { return ticks.at(tick)["faces"].at(item).image("crop"); };
    EXPECT_EQ(cv::norm(crop(0, 0), crop(1, 2)), 0);
    EXPECT_GT(cv::norm(crop(0, 0), crop(0, 1)), 0);
    EXPECT_EQ(ticks[0]["faces"].at(0).get<std::string>("degradation"), "filmed");
    EXPECT_EQ(ticks[0]["faces"].at(3).get<std::string>("degradation"), "mild");
}

}  // namespace
}  // namespace unshimmer::pairs
