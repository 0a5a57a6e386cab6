#include <gmock/gmock.h>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/media/picture/picture.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace unshimmer {
namespace {

using test::rms;
using test::run_program;

/// A folder of three blurred, aligned faces.
class Methods : public testing::Test {
protected:
    Methods() {
        for (const char* name : {"a.png", "b.png", "c.png"})
            media::save_picture(folder / "in" / name, degraded, files::Existing::refuse);
    }

    /// The last of the results.
    cv::Mat restored(std::vector<std::string> words) const {
        words.insert(words.begin(), {"restore", folder / "in", "-o", folder / "out", "--aligned", "--overwrite"});
        const test::Outcome outcome = run_program(words);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return imaging::to_float(media::load_rgb(folder / "out/c.png"));
    }

    const cv::Mat clean = test::portrait_crop(128), degraded = imaging::blurred(clean, 2.5);
    test::TemporaryFolder folder;
};

TEST_F(Methods, NoneChangesNothing) {
    EXPECT_EQ(rms(restored({"--method", "none"}), imaging::to_float(imaging::converted(degraded, CV_8UC3))), 0);
}

TEST_F(Methods, DiffusionDependsOnTheSeedAndNotOnTheThreads) {
    const cv::Mat first = restored({"--method", "diffusion", "--seed", "1", "--threads", "1"});
    EXPECT_LT(rms(first, clean), 0.9 * rms(degraded, clean));
    EXPECT_EQ(rms(first, restored({"--method", "diffusion", "--seed", "1", "--threads", "3"})), 0);
    EXPECT_GT(rms(first, restored({"--method", "diffusion", "--seed", "2"})), 0);
}

TEST_F(Methods, AStillHasTheNetworksSizeAndTheOutputItsOwn) {
    EXPECT_EQ(restored({"--faces", folder / "faces"}).size(), degraded.size());
    for (const std::string what : {"generated", "raw", "uncertainty"}) {
        EXPECT_EQ(media::load_rgb(folder / ("faces/c.png-track1-" + what + ".png")).size(), cv::Size(256, 256)) << what;
    }
}

TEST_F(Methods, AnExportedGanRestoresUnderEnhanceAsItDoesItself) {
    const std::string onnx = folder / "gan.onnx";
    ASSERT_EQ(run_program({"model", "export", "lttgan-256", "-o", onnx, "--forks", "3"}).status, 0);
    const cv::Mat own = restored({"--precision", "fp32"});
    EXPECT_LT(rms(own, clean), 0.9 * rms(degraded, clean));
    EXPECT_LT(rms(own, restored({"--method", "enhance", "--model", onnx, "--precision", "fp32"})), 1e-4);
}

}  // namespace
}  // namespace unshimmer
