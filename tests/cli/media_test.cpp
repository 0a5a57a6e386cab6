// Files through the whole program, where a face or a command is needed. tests/nodes/media covers the formats.

#include <opencv2/imgproc.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/media/picture/label.hpp"
#include "tests/cli/outcome.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/lib/media/video_fixture.hpp"

namespace unshimmer {
namespace {

using namespace std::string_literals;
using test::difference;
using test::run_program;
using testing::HasSubstr;

class MediaFiles : public test::VideoTest {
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

TEST_F(MediaFiles, AreBitExactWithAPlainDecodeOutsideTheFace) {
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

TEST_F(MediaFiles, ThatAreBrokenFailAloneAndThoseWithDamageAreWrittenAndListed) {
    folder.write("in/empty.jpg", "");
    ffmpeg(pattern + "whole.y4m -frames:v 1 in/good.png");
    shell("head -c 100000 whole.y4m > in/short.y4m");
    const auto outcome = run_program({"restore", folder / "in", "-o", folder / "out", "--method", "none", "--json"});
    EXPECT_THAT(outcome, test::exits_with(1, "empty.jpg: the file is empty", "short.y4m: damaged"));
    EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("\"failed\": 1"), HasSubstr("\"damaged\": 1")));
    EXPECT_EQ(shell("ls -A out"), "good.png\nshort.y4m\n");
    EXPECT_EQ(run_program({"restore", folder / "in/short.y4m", "-o", folder / "alone", "--method", "none"}).status, 1);
}

TEST_F(MediaFiles, StreamBetweenTwoFfmpegsWithTheResultOnStandardError) {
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

class FacesInAwkwardFiles : public test::VideoTest {
protected:
    FacesInAwkwardFiles() {
        cv::copyMakeBorder(imaging::blurred(test::portrait_crop(128), 2), scene, 0, 0, 0, 64, cv::BORDER_CONSTANT,
                           cv::Scalar::all(0.5));
    }

    void save(const std::string& name, const media::Picture& picture) {
        folder.write("in/" + name, media::encode_picture(name, picture, {}, warn));
    }

    void restore_all() const {
        const auto outcome =
            run_program({"restore", folder / "in", "-o", folder / "out", "--lossless", "--frames", "1"});
        ASSERT_EQ(outcome.status, 0) << outcome.err;
    }

    media::Picture result(const std::string& name) const { return media::read_picture(folder / "out" / name, warn); }

    cv::Mat scene;
    const cv::Rect background{136, 0, 56, 128};
};

TEST_F(FacesInAwkwardFiles, AreRestoredInTurnedTransparentGreyAndDeepPicturesOfAnyName) {
    const cv::Mat colour = imaging::converted(scene, CV_8UC3), alpha = test::noise(scene.size(), CV_8U);
    const cv::Mat twelve_bits = imaging::converted(scene, CV_16UC1) / 16;
    const std::string exif_6 = "II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0\6\0\0\0\0\0\0\0"s;
    const std::vector<std::string> names{"顔 é Ж.png", "cam 12:30:05.png", "100%d.png", "-x.png", "[a].png"};
    for (const std::string& name : names) save(name, {colour});
    save("turned.png", {media::Orientation::from_exif(6).inverse().apply(colour), {}, {.exif = exif_6}});
    save("alpha.png", {colour, alpha});
    save("grey_as_rgb.png", {imaging::converted(imaging::converted(scene, CV_8UC1), CV_8UC3)});
    save("twelve.tif", {twelve_bits});
    restore_all();

    const media::Picture plain = result(names[0]);
    EXPECT_GT(difference(plain.image, colour), 8);
    EXPECT_TRUE(media::is_labelled(plain.metadata.xmp));
    for (const std::string& name : names) EXPECT_EQ(difference(result(name).image, plain.image), 0) << name;
    EXPECT_EQ(difference(result("turned.png").image, plain.image), 0);
    EXPECT_EQ(difference(result("alpha.png").image, plain.image), 0);
    EXPECT_EQ(difference(result("alpha.png").alpha, alpha), 0);

    std::vector<cv::Mat> channels;
    cv::split(result("grey_as_rgb.png").image, channels);
    EXPECT_EQ(difference(channels.at(0), channels.at(1)) + difference(channels.at(0), channels.at(2)), 0);
    EXPECT_GT(difference(result("twelve.tif").image, twelve_bits), 8 * 16);
    EXPECT_EQ(difference(result("twelve.tif").image(background), twelve_bits(background)), 0);
}

TEST_F(FacesInAwkwardFiles, AreRestoredAlikeInRotatedAndAnamorphicVideo) {
    media::save_picture(folder / "face.png", scene, files::Existing::refuse);
    create_directory(folder / "in");
    const std::string clip = " -frames:v 6 -c:v ffv1 -pix_fmt yuv444p ";
    ffmpeg("-loop 1 -i face.png" + clip + "in/upright.mkv -vf transpose=1" + clip + "side.mkv" +
           " -vf scale=96:128,setsar=2" + clip + "in/squeezed.mkv");
    ffmpeg("-display_rotation 90 -i side.mkv -c copy in/rotated.mkv");
    restore_all();

    const cv::Mat before = read("in/upright.mkv").at(3).image, after = read("out/upright.mkv").at(3).image;
    EXPECT_GT(difference(before, after), 8);
    EXPECT_THAT(probe("out/upright.mkv", "format_tags=comment"), HasSubstr("generated pixels"));
    EXPECT_EQ(digest("out/rotated.mkv"), digest("out/upright.mkv"));
    const cv::Mat widened = imaging::resample(read("out/squeezed.mkv").at(3).image, scene.size());
    EXPECT_GT(cv::PSNR(widened, after), cv::PSNR(before, after));
}

}  // namespace
}  // namespace unshimmer
