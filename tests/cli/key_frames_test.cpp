// The frames that are blended between key frames, beside those that `--key-every 1` makes in full.

#include <nlohmann/json.hpp>

#include "lib/imaging/geometry.hpp"
#include "lib/imaging/warp.hpp"
#include "tests/cli/faces_support.hpp"
#include "tests/cli/outcome.hpp"
#include "tests/lib/fusion/bursts.hpp"

namespace unshimmer::test {
namespace {

class KeyFrames : public FacesCommand {
protected:
    /// What a command makes of grey frames.
    std::vector<cv::Mat> after(std::vector<std::string> words, std::vector<cv::Mat> frames) {
        for (cv::Mat& frame : frames) frame = imaging::converted(frame, CV_8UC1);
        words.insert(words.end(), {save_clip("clip.y4m", frames), "-o", folder / "out.y4m", "--overwrite", "--json"});
        outcome = run(words);
        std::vector<cv::Mat> made = load_clip("out.y4m", frames[0].size());
        EXPECT_EQ(made.size(), frames.size());
        for (cv::Mat& frame : made) frame = imaging::to_float(frame);
        return made;
    }

    static std::vector<cv::Mat> through_air(std::vector<cv::Mat> scenes, double d_over_r0) {
        degrade::Turbulence air(scenes[0].size(), {.d_over_r0 = d_over_r0, .correlation = 0}, 7);
        for (cv::Mat& scene : scenes) scene = air.film(scene);
        return scenes;
    }

    const cv::Size size{160, 160};
    const cv::Mat wide = imaging::luma(imaging::resample(portrait(), {256, 256}));
};

TEST_F(KeyFrames, EveryFrameOfAPanIsAsTrueAsIfItWereFused) {
    std::vector<cv::Mat> truth(22);
    for (int t = 0; t < 22; ++t) truth[t] = imaging::warp(wide, imaging::shifting({-10 - 2.5 * t, -20}), size);
    const std::vector<cv::Mat> frames = through_air(truth, 2);
    const auto blended = after({"steady"}, frames), fused = after({"steady", "--key-every", "1"}, frames);
    for (int t = 0; t < 22; ++t) EXPECT_LT(rms(blended[t], truth[t]), 1.1 * rms(fused[t], truth[t])) << t;
    EXPECT_GT(rms(blended[3], fused[3]), 0);
}

TEST_F(KeyFrames, AThingThatCrossesIsWhereEachFrameHasItAndLeavesNoGhost) {
    for (const int speed : {1, 7}) {
        std::vector<cv::Mat> truth(16);
        for (int t = 0; t < 16; ++t) {
            truth[t] = wide(cv::Rect({40, 0}, size)).clone();
            imaging::resample(imaging::luma(stranger_crop(64)), {40, 40})
                .copyTo(truth[t]({4 + speed * t, 110, 40, 40}));
        }
        const std::vector<cv::Mat> frames = through_air(truth, 2), made = after({"steady"}, frames);
        const cv::Rect lane(0, 105, 160, 50);
        for (int t = 0; t < 16; ++t)
            EXPECT_LT(rms(made[t](lane), truth[t](lane)), 1.1 * rms(frames[t](lane), truth[t](lane)))
                << speed << " " << t;
    }
}

TEST_F(KeyFrames, WhatAFaceDoesInOnlyOneFrameShowsInThatFrameAlone) {
    const cv::Mat face = imaging::luma(head());
    const cv::Rect mouth(in_head({223, 141}) - cv::Point(8, 4), cv::Size(16, 8));
    std::vector<cv::Mat> frames = noisy(face, 13);
    frames[6](mouth) = 0.05;
    for (const std::string method : {"fuse", "gan"}) {
        const std::vector<cv::Mat> made = after({"restore", "--method", method}, frames);
        const double closed = cv::mean(face(mouth))[0];
        for (int t = 0; t < 13; ++t)
            EXPECT_NEAR(cv::mean(made[t](mouth))[0], t == 6 ? 0.05 : closed, 0.12) << method << t;
    }
}

TEST_F(KeyFrames, FacesBetweenKeysAreReportedAsRestoredAndGenerated) {
    after({"restore", "--report", folder / "report.json"}, filmed(imaging::luma(head()), 10, 2));
    const auto report = nlohmann::json::parse(read_file(folder / "report.json"));
    const auto& faces = report["runs"][0]["clips"][0]["notes"]["face"].front();
    ASSERT_EQ(faces.size(), 10U);
    for (std::size_t t = 0; t < faces.size(); ++t) {
        EXPECT_EQ(faces[t]["frame"], t);
        EXPECT_EQ(faces[t]["status"], "ok");
        EXPECT_EQ(faces[t]["generated"], true);
        EXPECT_GT(faces[t]["fused"], 1);
        EXPECT_GT(faces[t]["uncertainty"], 0);
    }
}

TEST_F(KeyFrames, ALargeBlurredFaceLosesNothingAtItsSmallerSize) {
    const cv::Mat face = imaging::luma(head(480, 4));
    const cv::Rect middle(160, 160, 160, 160);
    for (const cv::Mat& made : after({"restore", "--method", "fuse", "--deconvolve", "false"}, noisy(face, 6, 0.01)))
        EXPECT_LT(rms(made(middle), face(middle)), 0.006);
    EXPECT_EQ(count("faces"), 6);
}

TEST_F(KeyFrames, NodesThatDisagreeOnHowFarApartKeysAreSaySo) {
    std::vector<cv::Mat> frames = filmed(wide(cv::Rect({}, size)), 9, 2);
    for (cv::Mat& frame : frames) frame = imaging::converted(frame, CV_8UC1);
    EXPECT_THAT(run_program({"steady", save_clip("clip.y4m", frames), "-o", folder / "out.y4m", "--set",
                             "steadied/whole.key_every=2"}),
                exits_with(1, "give both the same"));
}

}  // namespace
}  // namespace unshimmer::test
