// Things that are not faces are not painted on.

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "tests/cli/faces_support.hpp"
#include "tests/lib/imaging/portrait.hpp"

namespace unshimmer::test {
namespace {

using FalseFaces = FacesCommand;

cv::Mat blurred_suit(double sigma) {
    return imaging::converted(imaging::blurred(imaging::to_float(portrait().rowRange(256, 512)), sigma), CV_8UC3);
}

TEST_F(FalseFaces, TheDemosBadgeIsLeftAloneAtAnyBlur) {
    for (const double sigma : {1.5, 3.0, 5.0})
        EXPECT_EQ(changed_pixels(restored(blurred_suit(sigma)), blurred_suit(sigma)), 0) << sigma;
}

TEST_F(FalseFaces, WhatADetectorTakesForAFaceNeedsASecondOpinion) {
    const cv::Mat suit = blurred_suit(2);
    const std::string table = folder.write("tracks.csv", "frame,track,x,y,width,height,score\n0,1,140,70,60,80,0.9\n");
    for (const char* method : {"gan", "diffusion"}) {
        EXPECT_EQ(changed_pixels(restored(suit, {"--faces-from", table, "--method", method}), suit), 0) << method;
        EXPECT_EQ(count("doubted_faces"), 1);
    }
    EXPECT_GT(changed_pixels(restored(suit, {"--faces-from", table, "--confirm-score", "0"}), suit), 0);
}

TEST_F(FalseFaces, ADoubtedFaceInAVideoIsWhatFusingMakesOfIt) {
    std::vector<cv::Mat> frames;
    for (int seed = 1; seed <= 5; ++seed)
        frames.push_back(imaging::converted(with_noise(imaging::to_float(head()), 0.02, seed), CV_8UC3));
    const std::string clip = save_clip("in.y4m", frames);
    run({"restore", clip, "-o", folder / "fused.y4m", "--method", "fuse"});
    run({"restore", clip, "-o", folder / "doubted.y4m", "--confirm-score", "1", "--faces", folder / "stills"});
    EXPECT_TRUE(read_file(folder / "doubted.y4m") == read_file(folder / "fused.y4m"));
    EXPECT_FALSE(read_file(folder / "doubted.y4m") == read_file(clip));
    EXPECT_TRUE(exists(folder / "stills/in.y4m-track1-restored.png"));
}

}  // namespace
}  // namespace unshimmer::test
