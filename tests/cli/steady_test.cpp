// `unshimmer steady`, and `restore --scene`.

#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "tests/cli/faces_support.hpp"
#include "tests/cli/outcome.hpp"
#include "tests/lib/fusion/bursts.hpp"

namespace unshimmer::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Steady : public FacesCommand {
protected:
    std::string clip_of(std::vector<cv::Mat> pictures, const std::string& pixel_aspect = "1:1") {
        for (cv::Mat& picture : pictures) picture = imaging::converted(picture, CV_8UC1);
        frames = pictures;
        return save_clip("clip.y4m", frames, pixel_aspect);
    }

    cv::Mat still() const { return cv::imread(folder / "stills/clip.y4m-still.png", cv::IMREAD_UNCHANGED); }

    /// How much a part changes from frame to frame.
    static double flicker(const std::vector<cv::Mat>& clip, const cv::Rect& part) {
        double sum = 0;
        for (std::size_t i = 1; i < clip.size(); ++i) sum += rms(clip[i](part), clip[i - 1](part));
        return sum / double(clip.size() - 1);
    }

    const cv::Size size{160, 160};
    const cv::Rect whole{{}, size};
    const cv::Mat truth = imaging::converted(imaging::resample(portrait(), size), CV_8UC1);
    const std::string out = folder / "out.y4m", stills = folder / "stills";
    std::vector<cv::Mat> frames;
};

TEST_F(Steady, GivesASteadierClipAndAStillThatBeatsEveryFrameAndCountsFrames) {
    const Outcome done =
        run({"steady", clip_of(filmed(imaging::to_float(truth), 24, 3)), "-o", out, "--stills", stills});
    EXPECT_THAT(done.out, testing::AllOf(HasSubstr("24 frames"), Not(HasSubstr("face"))));
    const std::vector<cv::Mat> steadied = load_clip("out.y4m", size);
    ASSERT_EQ(steadied.size(), 24U);
    EXPECT_LT(flicker(steadied, whole), 0.3 * flicker(frames, whole));
    for (const cv::Mat& frame : frames) EXPECT_LT(rms(still(), truth), 0.7 * rms(frame, truth));
}

TEST_F(Steady, FollowsTheSmoothedPathOfAShakingCamera) {
    std::vector<cv::Mat> shaken(24);
    for (int t = 0; t < 24; ++t)
        shaken[t] = imaging::warp(truth, {1, 0, 6 * std::sin(2.1 * t), 0, 1, 6 * std::cos(1.7 * t)}, size);
    run({"steady", clip_of(shaken), "-o", out});
    EXPECT_LT(flicker(load_clip("out.y4m", size), whole), 0.1 * flicker(frames, whole));
}

TEST_F(Steady, LeavesASharpClipUnharmedAndMixesNothingAcrossACut) {
    cv::Mat other;
    cv::flip(truth, other, 0);
    std::vector<cv::Mat> shots(4, other);
    shots.resize(12, truth);
    run({"steady", clip_of(shots), "-o", out, "--stills", stills});
    const std::vector<cv::Mat> steadied = load_clip("out.y4m", size);
    ASSERT_EQ(steadied.size(), 12U);
    for (std::size_t i = 0; i < 12; ++i) EXPECT_LE(cv::norm(steadied[i], frames[i], cv::NORM_INF), 1) << i;
    EXPECT_LE(cv::norm(still(), truth, cv::NORM_INF), 1);  // of the longer shot
}

TEST_F(Steady, AStillNeedsNoVideoHasSquarePixelsAndIsNotReplacedUnasked) {
    const std::string clip = clip_of({truth, truth}, "2:1");
    EXPECT_THAT(run_program({"steady", clip}), exits_with(2, "--stills DIR"));
    run({"steady", clip, "--stills", stills});
    EXPECT_EQ(still().size(), cv::Size(320, 160));
    EXPECT_THAT(run_program({"steady", clip, "--stills", stills}), exits_with(2, "--overwrite"));
    EXPECT_EQ(nlohmann::json::parse(run({"steady", clip, "--stills", stills, "--resume", "--json"}).out)["skipped"], 1);
}

TEST_F(Steady, GivesTheSameBytesOnAnyNumberOfThreads) {
    const std::string clip = clip_of(filmed(imaging::to_float(truth), 8, 3));
    run({"steady", clip, "-o", out, "--threads", "1"});
    run({"steady", clip, "-o", folder / "again.y4m", "--threads", "4"});
    EXPECT_TRUE(read_file(out) == read_file(folder / "again.y4m"));
}

TEST_F(Steady, RestoreSceneAlsoSteadiesWhatIsRoundTheFace) {
    const std::string clip = clip_of(filmed(imaging::to_float(head(160, 0.1)), 16, 2));
    const Outcome done = run({"restore", clip, "-o", out, "--method", "fuse", "--scene", "--json"});
    EXPECT_EQ(nlohmann::json::parse(done.out)["faces"], 16);
    for (const cv::Rect part : {cv::Rect(0, 0, 160, 24), cv::Rect(0, 136, 160, 24), cv::Rect(56, 56, 48, 48)})
        EXPECT_LT(flicker(load_clip("out.y4m", size), part), 0.4 * flicker(frames, part)) << part;
}

}  // namespace
}  // namespace unshimmer::test
