#include <chrono>
#include <csignal>
#include <opencv2/imgproc.hpp>
#include <thread>

#include "nodes/imaging/warp.hpp"
#include "tests/nodes/imaging/portrait.hpp"
#include "tests/nodes/media/video_fixture.hpp"
#include "tests/support/program.hpp"

namespace unshimmer {
namespace {

using test::run_program;
using testing::HasSubstr;

class Files : public test::VideoTest {
protected:
    static constexpr int frames = 8;
    const cv::Size size{320, 176};
    const cv::Rect head{16, 24, 128, 128};

    /// A blurred face on a pattern whose colours RGB cannot all hold, so that any round trip through it shows.
    void make_clip(const std::string& name, const std::string& format) const {
        media::save_picture(folder / "face.png", imaging::blurred(test::portrait_crop(head.width), 2),
                            files::Existing::replace);
        ffmpeg("-f lavfi -i yuvtestsrc=s=320x176 -i face.png -filter_complex overlay=16:24 -frames:v 8 " + h264 +
               "-pix_fmt " + format + " " + name);
    }

    /// Where any sample of any frame differs between ffmpeg's plain decodes of two 4:2:0 videos.
    cv::Mat changes(const std::string& a, const std::string& b, int depth) const {
        std::string x = shell(FFMPEG " -v error -i " + a + " -f rawvideo -");
        std::string y = shell(FFMPEG " -v error -i " + b + " -f rawvideo -");
        const std::size_t bytes = frames * size.area() * 3 / 2 * CV_ELEM_SIZE(depth);
        if (x.size() != bytes || y.size() != bytes) throw std::runtime_error("a video has the wrong length");
        cv::Mat changed = cv::Mat::zeros(size, CV_8U);
        for (std::size_t at = 0, plane = 0; at < bytes; ++plane) {
            const cv::Size extent = plane % 3 == 0 ? size : size / 2;
            cv::Mat differs = cv::Mat(extent, depth, &x[at]) != cv::Mat(extent, depth, &y[at]);
            cv::resize(differs, differs, size, 0, 0, cv::INTER_NEAREST);
            changed |= differs;
            at += extent.area() * CV_ELEM_SIZE(depth);
        }
        return changed;
    }
};

TEST_F(Files, AreBitExactWithAPlainDecodeOutsideTheFace) {
    for (const auto& [format, depth] : {std::pair{"yuv420p", CV_8U}, {"yuv420p10le", CV_16U}}) {
        make_clip("in.mp4", format);
        for (const std::string output : {"out.y4m", "out.mkv"}) {
            const auto outcome = run_program(
                {"restore", folder / "in.mp4", "-o", folder / output, "--lossless", "--overwrite", "--frames", "1"});
            ASSERT_EQ(outcome.status, 0) << outcome.err;
            const cv::Mat changed = changes("in.mp4", output, depth);
            EXPECT_GT(cv::countNonZero(changed), head.area() / 10) << format << " " << output;
            EXPECT_EQ(cv::countNonZero(changed), cv::countNonZero(changed(head))) << format << " " << output;
        }
    }
}

TEST_F(Files, ThatAreBrokenFailAloneAndThoseWithDamageAreWrittenAndListed) {
    folder.write("in/empty.jpg", "");
    ffmpeg(pattern + "whole.y4m -frames:v 1 in/good.png");
    shell("head -c 100000 whole.y4m > in/short.y4m");
    const auto outcome = run_program({"restore", folder / "in", "-o", folder / "out", "--method", "none", "--json"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("\"failed\": 1"), HasSubstr("\"damaged\": 1")));
    EXPECT_THAT(outcome.err,
                testing::AllOf(HasSubstr("empty.jpg: the file is empty"), HasSubstr("short.y4m: damaged")));
    EXPECT_EQ(shell("ls -A out"), "good.png\nshort.y4m\n");
    EXPECT_EQ(run_program({"restore", folder / "in/short.y4m", "-o", folder / "alone", "--method", "none"}).status, 1);
}

TEST_F(Files, StreamBetweenTwoFfmpegsWithTheResultOnStandardError) {
    ffmpeg(pattern + "in.y4m");
    const std::string filter =
        " | '" + test::built_file("bin/unshimmer").string() + "' restore - -o - --method none --json 2>said";
    shell(FFMPEG " -v error -i in.y4m -f yuv4mpegpipe -" + filter + " | " FFMPEG " -v error -i - out.y4m");
    EXPECT_EQ(digest("out.y4m"), digest("in.y4m"));
    EXPECT_THAT(test::read_file(folder / "said"), HasSubstr("\"frames\": 25"));

    EXPECT_EQ(shell("head -c 100000 in.y4m" + filter + " >short.y4m; echo $?"), "1\n");
    EXPECT_THAT(test::read_file(folder / "said"), HasSubstr("ends inside a frame"));
    EXPECT_EQ(read("short.y4m").size(), 10);
    EXPECT_THAT(damage, testing::IsEmpty());
}

TEST_F(Files, ThatAreInterruptedStayPlayableUnderAnotherName) {
    ffmpeg(pattern + "-frames:v 1 in.png");
    const std::string graph = folder.write("endless.json", R"({"version": 1, "params": {"input": null, "output": null},
        "nodes": {"in": {"type": "read", "params": {"path": "$input", "repeat": 1000000}},
                  "out": {"type": "write", "inputs": {"frame": "in"}, "params": {"path": "$output"}}}})");
    const auto outcome = run_program({"run", graph, folder / "in.png", "-o", folder / "out/a.mp4"}, [&](int process) {
        const auto has_begun = [&] { return exists(folder / "out") && !is_empty(folder / "out"); };
        for (int i = 0; i < 3000 && !has_begun(); ++i) std::this_thread::sleep_for(std::chrono::milliseconds(10));
        kill(process, SIGINT);
    });
    EXPECT_EQ(outcome.status, 130);
    EXPECT_EQ(shell("ls -A out"), "a.partial.mp4\n");
    EXPECT_FALSE(read("out/a.partial.mp4").empty());
    EXPECT_THAT(damage, testing::IsEmpty());
}

}  // namespace
}  // namespace unshimmer
