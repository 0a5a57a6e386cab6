// The nodes round a generative restorer: `screen`, `smooth` and `fade`.

#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>
#include <unshimmer/opencv.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/restore/trust.hpp"
#include "plugins/harness.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::restore {
namespace {

using plugins::Harness;
using test::rms;
using testing::HasSubstr;

Value tick_of(const std::vector<Face>& faces) { return Value::record({{"faces", faces}}); }

class Safeguards : public testing::Test {
protected:
    Face face_of(const cv::Mat& crop) const {
        return Value::record({{"crop", crop},
                              {"raw", soft},
                              {"box", cv::Rect2f(30, 30, 70, 90)},
                              {"landmarks", frontal},
                              {"score", 0.9},
                              {"track", 1},
                              {"last", false}});
    }

    Face generated(const cv::Mat& crop) const { return face_of(crop).with("generated", true); }

    double trust_in(const Face& face, std::initializer_list<Field> params = {}) const {
        return Harness(plugin, "screen", params).run_clip({tick_of({face})})[0]["faces"].at(0).get<double>("trust");
    }

    /// Nine frames whose detail is guessed anew in each.
    std::vector<Face> guesses() const {
        std::vector<Face> faces;
        for (int seed = 1; seed <= 9; ++seed)
            faces.push_back(generated(imaging::clamped(test::with_noise(clean, 0.03, seed))));
        return faces;
    }

    cv::Mat middle_of(const std::vector<Face>& track, std::initializer_list<Field> params = {}) const {
        std::vector<Value> ticks;
        ticks.reserve(track.size());
        for (const Face& face : track) ticks.push_back(tick_of({face}));
        return Harness(plugin, "smooth", params).run_clip(ticks).at(4)["faces"].at(0).image("crop");
    }

    const std::filesystem::path plugin = test::plugin_file("restore");
    const imaging::Landmarks frontal = imaging::template_points(imaging::Template::ffhq, 128);
    const cv::Mat clean = test::portrait_crop(128), soft = imaging::blurred(clean, 3);
    const cv::Mat suit = imaging::blurred(imaging::to_float(test::portrait()(cv::Rect(110, 300, 128, 128))), 2);
};

TEST_F(Safeguards, ABlurredFaceIsTrustedAndAPatternIsNot) {
    Harness screen(plugin, "screen");
    const Value result = screen.run_clip({tick_of({face_of(soft), face_of(suit).with("track", 2)})}).at(0);
    EXPECT_EQ(result["faces"].at(0).get<double>("trust"), 1);
    EXPECT_EQ(result["faces"].at(1).get<double>("trust"), 0);
    EXPECT_FALSE(is_ok(result["doubted"].at(0)));
    EXPECT_TRUE(is_ok(result["doubted"].at(1)));
    EXPECT_EQ(screen.count("doubted_faces"), 1);
    EXPECT_THAT(screen.warnings(), testing::ElementsAre(HasSubstr("may not be a face")));
}

TEST_F(Safeguards, AColdColourCountsAgainstAFaceOnlyInAColourPicture) {
    cv::Mat cold, green;
    cv::cvtColor(soft, cold, cv::COLOR_RGB2BGR);
    const cv::Mat grey = imaging::converted(imaging::luma(soft), CV_32FC3);
    cv::multiply(grey, cv::Scalar(0.4, 1, 0.5), green);
    for (const cv::Mat& crop : {soft, grey, green}) EXPECT_NEAR(score_given_colour(0.9, crop), 0.9, 1e-3);
    EXPECT_LT(score_given_colour(0.9, cold), 0.5);
    EXPECT_GT(score_given_colour(0.995, cold), 0.9);
}

TEST_F(Safeguards, TheUserCanVouchForAFace) {
    EXPECT_GT(trust_in(face_of(suit).with("score", 1)), 0);
    EXPECT_GT(trust_in(face_of(suit), {{"min_score", 0}}), 0);
    EXPECT_EQ(trust_in(face_of(suit).with("whole", true)), 1);
}

TEST_F(Safeguards, TrustFallsAsTheHeadTurns) {
    const auto turned = [&](float nose_px) {
        imaging::Landmarks points = frontal;
        points[2].x += nose_px;
        return trust_in(face_of(soft).with("landmarks", points));
    };
    EXPECT_EQ(turned(5), 1);
    EXPECT_THAT(turned(-12), testing::AllOf(testing::Gt(0), testing::Lt(1)));
    EXPECT_EQ(turned(18), 0);
}

TEST_F(Safeguards, AFaceThatMotionHasStreakedIsNotTrusted) {
    for (const cv::Mat& streak :
         {cv::Mat(cv::Mat::ones(1, 15, CV_32F) / 15), cv::Mat(cv::Mat::eye(11, 11, CV_32F) / 11)}) {
        cv::Mat streaked;
        cv::filter2D(clean, streaked, -1, streak);
        EXPECT_EQ(trust_in(face_of(streaked).with("score", 1)), 0) << streak.size();
    }
}

TEST_F(Safeguards, TheEdgesOfAScarfAreNotTakenForStreaks) {
    cv::Mat framed = clean.clone();
    for (const int x : {0, 92}) framed.colRange(x, x + 36) = cv::Scalar::all(0);
    EXPECT_EQ(trust_in(face_of(imaging::blurred(framed, 2)).with("score", 1)), 1);
}

TEST_F(Safeguards, TrustFadesWhenATrackLosesItsFace) {
    std::vector ticks(4, tick_of({face_of(soft)}));
    ticks.resize(20, tick_of({face_of(suit)}));
    std::vector<double> trust;
    for (const Value& tick : Harness(plugin, "screen", {{"min_score", 0.6}}).run_clip(ticks))
        trust.push_back(tick["faces"].at(0).get<double>("trust"));
    EXPECT_EQ(trust.front(), 1);
    EXPECT_THAT(trust, testing::Contains(testing::AllOf(testing::Gt(0), testing::Lt(1))));
    EXPECT_EQ(trust.back(), 0);
}

TEST_F(Safeguards, ARestorerGeneratesNothingForAFaceWithNoTrust) {
    const Face result =
        Harness(plugin, "gan-invert").run_clip({tick_of({face_of(soft).with("trust", 0)})})[0]["faces"].at(0);
    EXPECT_EQ(rms(result.image("crop"), soft), 0);
    EXPECT_FALSE(is_generated(result));
}

TEST_F(Safeguards, SmoothingAveragesAwayWhatOneFrameGuessed) {
    const std::vector<Face> track = guesses();
    EXPECT_LT(rms(middle_of(track), clean), 0.45 * rms(track[4].image("crop"), clean));
    EXPECT_EQ(rms(middle_of(track, {{"frames", 1}}), track[4].image("crop")), 0);
}

TEST_F(Safeguards, SmoothingKeepsAMouthThatOpensInOneFrame) {
    const cv::Rect mouth(54, 88, 20, 12);
    cv::Mat open = clean.clone();
    open(mouth) = cv::Scalar::all(0.05);
    std::vector<Face> track = guesses();
    track[4] = generated(open).with("raw", imaging::blurred(open, 3));
    EXPECT_LT(rms(middle_of(track)(mouth), open(mouth)), 0.05 * rms(clean(mouth), open(mouth)));
}

TEST_F(Safeguards, SmoothingTakesNothingFromAnotherTrackNorForAFaceThatWasFilmedClearly) {
    std::vector<Face> strangers = guesses(), clear = guesses();
    strangers[4] = strangers[4].with("track", 2);
    clear[4] = clear[4].with("raw", clear[4]["crop"]);
    EXPECT_EQ(rms(middle_of(strangers), strangers[4].image("crop")), 0);
    EXPECT_LT(rms(middle_of(clear), clear[4].image("crop")), 0.003);
}

TEST_F(Safeguards, SmoothingFollowsATrackWhoseCropsChangeSize) {
    std::vector<Face> track = guesses();
    const cv::Mat large = imaging::resample(track[4].image("crop"), {512, 512});
    track[4] = generated(large);
    const cv::Mat result = middle_of(track);
    ASSERT_EQ(result.size(), large.size());
    EXPECT_LT(rms(imaging::resample(result, clean.size()), clean), 0.02);
}

TEST_F(Safeguards, FadingMixesTheGeneratedAndTheFusedFaceByTrust) {
    const cv::Mat large = test::portrait_crop(256);
    Harness fade(plugin, "fade");
    const auto faded = [&](double trust) {
        const Value restored = Value::list({generated(large).with("trust", trust)});
        return fade.process({{"faces", restored}, {"fused", Value::list({face_of(soft)})}})["faces"].at(0);
    };
    EXPECT_EQ(rms(faded(1).image("crop"), large), 0);
    EXPECT_LT(rms(faded(0.25).image("crop"), large * 0.25 + imaging::resample(soft, large.size()) * 0.75), 1e-4);
    EXPECT_TRUE(is_generated(faded(0.25)));
    EXPECT_EQ(rms(faded(0).image("crop"), soft), 0);
    EXPECT_FALSE(is_generated(faded(0)));

    const auto unmatched = [&] { fade.process({{"faces", Value::list({face_of(soft)})}, {"fused", Value::list({})}}); };
    EXPECT_THAT(test::error_of(unmatched), HasSubstr("different numbers of faces"));
}

}  // namespace
}  // namespace unshimmer::restore
