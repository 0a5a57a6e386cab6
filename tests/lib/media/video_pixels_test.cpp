#include <opencv2/imgproc.hpp>

#include "lib/imaging/pixels.hpp"
#include "tests/lib/media/video_fixture.hpp"

namespace unshimmer::media {
namespace {

using test::difference;
using testing::IsEmpty;
using VideoPixels = test::VideoTest;

const VideoOptions lossless{.lossless = true};
const cv::Rect patch(22, 10, 30, 40);

void paint_patch(Frame& frame) {
    frame.image(patch) = cv::Scalar(0.8, 0.6, 0.5) * imaging::white_of(frame.image.depth());
}

/// An ffmpeg filter that hides the patch, so that two videos can be compared outside it.
const std::string without_patch = "-vf drawbox=22:10:30:40:black:fill:replace=1";

TEST_F(VideoPixels, AreConvertedByTheirOwnMatrixAndRange) {
    const cv::Mat skin(16, 16, CV_8UC3, cv::Scalar(224, 140, 90));
    save_picture(folder / "skin.png", skin, files::Existing::refuse);
    for (const std::string coding : {"bt470bg:out_range=tv", "bt709:out_range=tv", "bt709:out_range=pc", "bt2020nc"}) {
        for (const std::string format : {"yuv420p", "yuv422p10"}) {
            ffmpeg(
                fmt::format("-i skin.png -vf scale=flags=accurate_rnd:out_color_matrix={},format={} -c:v ffv1 in.mkv",
                            coding, format));
            EXPECT_LE(difference(imaging::converted(read("in.mkv")[0].image, CV_8UC3), skin), 1) << coding << format;
        }
    }
}

TEST_F(VideoPixels, AgreeWithFfmpegOnAFace) {
    ffmpeg("-i " + test::source_file("share/demo/portrait.png").string() + " -pix_fmt yuvj420p -c:v mjpeg in.avi");
    const cv::Mat ours = read("in.avi")[0].image;
    EXPECT_GT(cv::PSNR(ours, first_rgb("in.avi")), 50);
}

/// Sharp colours on a flat grey, so that half a pixel's shift of the chroma shows.
const std::string colour_waves =
    "-f lavfi -i \"color=s=96x160:d=0.04,format=yuv444p,geq=lum=128:cb='128+40*sin(X/3)':cr='128+40*sin(Y/3)'\" ";

class ChromaSiting : public test::VideoTest, public testing::WithParamInterface<const char*> {
protected:
    void make_input(const std::string& format) const {
        ffmpeg(
            fmt::format("{}-vf scale=out_chroma_loc={},format={} -c:v ffv1 in.mkv", colour_waves, GetParam(), format));
    }

    /// ffmpeg takes chroma for centred unless it is told otherwise, whatever a file says.
    cv::Mat sited_rgb(const std::string& name) const {
        ffmpeg(fmt::format(
            "-i {} -vf scale=in_chroma_loc={}:flags=bilinear+accurate_rnd+full_chroma_int,format=rgb24 rgb.png", name,
            GetParam()));
        return load_rgb(folder / "rgb.png");
    }
};

TEST_P(ChromaSiting, IsReadAsFfmpegReadsIt) {
    for (const char* format : {"yuv420p", "yuv420p10", "yuv422p", "yuv411p"}) {
        make_input(format);
        EXPECT_LE(difference(imaging::converted(read("in.mkv")[0].image, CV_8UC3), sited_rgb("in.mkv")), 2) << format;
    }
}

TEST_P(ChromaSiting, IsWrittenAsItIsTagged) {
    ffmpeg(colour_waves + "-c:v ffv1 full.mkv");
    const cv::Mat colours = read("full.mkv")[0].image;
    for (const char* format : {"yuv420p", "yuv420p10"}) {
        make_input(format);
        copy("in.mkv", "out.mkv", lossless, [&](Frame& frame) {
            frame.image = imaging::converted(colours, frame.image.type()) + cv::Scalar(0, 1, 0);
        });
        EXPECT_EQ(probe("out.mkv", "stream=chroma_location"), GetParam());
        const cv::Rect inside(2, 2, 92, 156);
        EXPECT_GT(cv::PSNR(sited_rgb("out.mkv")(inside), colours(inside)), 38) << format;
    }
}

INSTANTIATE_TEST_SUITE_P(Each, ChromaSiting, testing::Values("left", "center", "topleft"),
                         [](const auto& siting) { return siting.param; });

TEST_F(VideoPixels, WithNoChromaSitingStayCentredInH264) {
    ffmpeg(colour_waves + "-pix_fmt yuv420p -c:v rawvideo in.nut");
    copy("in.nut", "out.mp4");
    EXPECT_EQ(probe("out.mp4", "stream=chroma_location"), "center");
}

TEST_F(VideoPixels, OfLimitedRangeGreyKeepTheirLevelsAndTheirTag) {
    for (const auto& [format, level] : {std::pair{"gray", 1}, {"gray10", 4}}) {
        ffmpeg(
            fmt::format("-f lavfi -i \"color=s=96x64:d=0.04,format={},geq=lum='{}*if(lt(X,48),16,235)',"
                        "setparams=range=tv\" -c:v ffv1 in.mkv",
                        format, level));
        const cv::Mat image = imaging::converted(read("in.mkv")[0].image, CV_8U);
        EXPECT_EQ(image.at<uchar>(0, 0), 0);
        EXPECT_EQ(image.at<uchar>(0, 95), 255);
        for (const char* name : {"out.mkv", "out.y4m", "out.mp4"}) {
            copy("in.mkv", name, name == std::string("out.mp4") ? VideoOptions{} : lossless, paint_patch);
            EXPECT_NE(probe(name, "stream=color_range"), "pc") << name;
            const cv::Mat written = imaging::converted(read(name)[0].image, CV_8U);
            EXPECT_NEAR(written.at<uchar>(30, 36), 0.8 * 255, 2) << name;
            EXPECT_NEAR(written.at<uchar>(60, 90), 255, 1) << name;
        }
        EXPECT_EQ(probe("out.mkv", "stream=color_range"), "tv");
    }
}

TEST_F(VideoPixels, AreTheSameAtEightBitsAndAtTen) {
    for (const std::string format : {"yuv420p", "yuv422p"}) {
        ffmpeg(pattern + "-frames:v 1 -vf noise=alls=60,format=yuv444p,crop=95:63,format=" + format +
               " -c:v ffv1 8.mkv");
        ffmpeg("-i 8.mkv -pix_fmt " + format + "10le -c:v ffv1 10.mkv");
        EXPECT_LE(difference(read("8.mkv")[0].image, imaging::converted(read("10.mkv")[0].image, CV_8UC3)), 1)
            << format;
    }
}

TEST_F(VideoPixels, KeepTheirColourAndItsTagsThroughH264) {
    const std::string tags = "stream=pix_fmt,color_range,color_space,color_transfer,color_primaries";
    for (const std::string coding :
         {"format=yuv420p,setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv",
          "format=yuv420p,setparams=range=pc",
          "format=yuv420p10,setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=arib-std-b67"}) {
        ffmpeg("-f lavfi -i color=0xC08060:s=64x64:d=0.1 -vf " + coding + " " + h264 + "in.mp4");
        copy("in.mp4", "out.mp4", {}, [](Frame& frame) { frame.image += cv::Scalar(0, 0, 1); });
        EXPECT_EQ(probe("out.mp4", tags), probe("in.mp4", tags));
        EXPECT_LE(difference(first_rgb("out.mp4"), first_rgb("in.mp4")), 2) << coding;
    }
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(VideoPixels, KeepTheirHdrLevels) {
    ffmpeg(pattern + "-frames:v 2 -pix_fmt yuv420p10 -c:v libx265 -x265-params log-level=none:max-cll=1000,400 in.mp4");
    copy("in.mp4", "out.mkv");
    EXPECT_EQ(probe("out.mkv", "stream_side_data=max_content,max_average"), "1000,400");
}

class VideoFormat : public test::VideoTest, public testing::WithParamInterface<const char*> {};

TEST_P(VideoFormat, IsBitExactOutsideWhatChanged) {
    const std::string format = GetParam();
    ffmpeg(pattern + "-frames:v 2 -vf noise=alls=60,format=yuv444p,crop=95:63,format=" + format +
           " -c:v rawvideo in.nut");
    copy("in.nut", "same.mkv", lossless);
    EXPECT_EQ(digest("same.mkv", "-pix_fmt " + format), digest("in.nut"));

    copy("in.nut", "out.mkv", lossless, paint_patch);
    Frame expected = read("in.nut")[1];
    const cv::Mat written = read("out.mkv")[1].image;
    paint_patch(expected);
    const cv::Rect inside = patch + cv::Point(4, 4) - cv::Size(8, 8),
                   around = patch - cv::Point(4, 4) + cv::Size(12, 8);
    EXPECT_LE(difference(written(inside), expected.image(inside)), imaging::white_of(written.depth()) / 200);
    written(around).copyTo(expected.image(around));
    EXPECT_EQ(difference(written, expected.image), 0);
    EXPECT_THAT(warnings, IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Each, VideoFormat,
                         testing::Values("yuv420p", "yuv422p10le", "yuv444p", "yuva420p", "nv12", "gray", "gray12le",
                                         "gray16be", "bgr24", "rgba", "rgb48le"),
                         [](const auto& format) { return format.param; });

TEST_F(VideoPixels, InY4mDifferFromAPlainDecodeOnlyWhereTheyChanged) {
    for (const std::string format : {"yuv420p", "yuvj420p"}) {
        ffmpeg(pattern + "-frames:v 5 -pix_fmt " + format + " " + h264 + "in.mp4");
        for (const std::string name : {"out.y4m", "out.mkv"}) {
            copy("in.mp4", name, lossless, paint_patch);
            EXPECT_NE(digest(name), digest("in.mp4"));
            EXPECT_EQ(digest(name, without_patch), digest("in.mp4", without_patch)) << format << name;
            EXPECT_EQ(probe(name, "stream=color_range") == "pc", format == "yuvj420p");
        }
    }
}

TEST_F(VideoPixels, OfRawBgrHaveRedFirst) {
    ffmpeg("-f lavfi -i color=red:s=16x16:d=0.1,format=bgr24 -c:v rawvideo in.avi");
    EXPECT_LE(difference(read("in.avi")[0].image, cv::Mat(16, 16, CV_8UC3, cv::Scalar(255, 0, 0))), 3);
    copy("in.avi", "out.mp4");
    EXPECT_EQ(probe("out.mp4", "stream=pix_fmt"), "yuv420p");
    EXPECT_LE(difference(first_rgb("out.mp4"), first_rgb("in.avi")), 2);
}

TEST_F(VideoPixels, OfATelescopeCameraKeepTheirDepth) {
    const auto write_ser = [&](int colour_id, const cv::Mat& frame) {
        const std::array<int, 7> fields{0, colour_id, 0, frame.cols, frame.rows, 16, 1};
        folder.write("in.ser", "LUCAM-RECORDER" +
                                   std::string(reinterpret_cast<const char*>(fields.data()), sizeof fields) +
                                   std::string(136, '\0') + std::string(frame.ptr<char>(), frame.total() * 2));
    };
    const cv::Mat mono = test::noise({32, 16}, CV_16U);
    write_ser(0, mono);
    EXPECT_EQ(difference(read("in.ser")[0].image, mono), 0);
    copy("in.ser", "out.mp4");
    EXPECT_THAT(warnings, warned("10 bits of the input's 16"));

    write_ser(8, cv::repeat(cv::Mat_<ushort>({2, 2}, {40001, 20001, 20001, 1001}), 8, 16));  // RGGB
    EXPECT_EQ(read("in.ser")[0].image.at<cv::Vec3w>(8, 8), cv::Vec3w(40001, 20001, 1001));
}

class Rotation : public test::VideoTest, public testing::WithParamInterface<const char*> {};

TEST_P(Rotation, GivesUprightFramesAndAnOutputThatDisplaysAsTheInputDid) {
    // ffmpeg turns chroma samples without their siting, which is right only for centred ones.
    ffmpeg(pattern + "-frames:v 2 -vf setparams=chroma_location=center " + h264 + "plain.mp4");
    ffmpeg(std::string(GetParam()) + " -i plain.mp4 -c copy in.mp4");
    ffmpeg("-i in.mp4 upright.y4m");
    // Chroma is interpolated across and then down, so it may round otherwise in a turned frame.
    EXPECT_LE(difference(read("in.mp4")[0].image, read("upright.y4m")[0].image), 3);
    for (const std::string name : {"tagged.mkv", "turned.y4m"}) {
        copy("in.mp4", name, lossless, paint_patch);
        EXPECT_EQ(digest(name, without_patch), digest("in.mp4", without_patch)) << name;
    }
    for (const std::string name : {"tagged.mp4", "turned.ts"}) {
        copy("in.mp4", name);
        EXPECT_GT(cv::PSNR(first_rgb(name), first_rgb("in.mp4")), 30) << name;
    }
    EXPECT_EQ(probe("tagged.mp4", "stream_side_data=rotation"), probe("in.mp4", "stream_side_data=rotation"));
}

INSTANTIATE_TEST_SUITE_P(Each, Rotation,
                         testing::Values("-display_rotation 90", "-display_rotation 180", "-display_rotation 270",
                                         "-display_rotation 90 -display_hflip"));

TEST_F(VideoPixels, ThatAreTurnedTakeTheirChromaSitingAlong) {
    ffmpeg(colour_waves + "-pix_fmt yuv420p " + h264 + "plain.mp4");
    ffmpeg("-display_rotation 90 -i plain.mp4 -c copy in.mp4");
    copy("in.mp4", "out.264", {.quality = 0});
    EXPECT_EQ(probe("out.264", "stream=chroma_location"), "bottom");
    EXPECT_EQ(difference(read("out.264")[0].image, read("in.mp4")[0].image), 0);
}

TEST_F(VideoPixels, ThatAreInterlacedShowOneFieldAndStayInterlaced) {
    const std::string comb = "-f lavfi -i \"color=s=96x64:d=0.1,geq=lum='50+150*mod(Y,2)':cb=128:cr=128,setfield=";
    for (const auto& [order, level] : {std::pair<std::string, int>{"tff", 40}, {"bff", 214}}) {
        ffmpeg(comb + order + "\" in.y4m");
        EXPECT_EQ(difference(read("in.y4m")[0].image, cv::Mat(64, 96, CV_8UC3, cv::Scalar::all(level))), 0);
        copy("in.y4m", "out.y4m", {}, paint_patch);
        EXPECT_EQ(digest("out.y4m", without_patch), digest("in.y4m", without_patch));
        copy("in.y4m", "out.mp4");
        for (const char* name : {"out.y4m", "out.mp4"}) {
            EXPECT_EQ(probe(name, "frame=interlaced_frame,top_field_first"),
                      probe("in.y4m", "frame=interlaced_frame,top_field_first"));
        }
    }
    EXPECT_THAT(warnings, IsEmpty());
    copy("in.y4m", "large.y4m", {}, [](Frame& frame) { cv::resize(frame.image, frame.image, {}, 2, 2); });
    EXPECT_EQ(probe("large.y4m", "stream=width,field_order"), "192,progressive");
    EXPECT_THAT(warnings, warned("progressive"));
}

TEST_F(VideoPixels, ThatAreNotSquareSaySoAndKeepTheFlag) {
    ffmpeg(pattern + "-frames:v 2 -vf setsar=2 " + h264 + "in.mp4");
    ffmpeg("-display_rotation 90 -i in.mp4 -c copy side.mp4");
    EXPECT_EQ(read("in.mp4")[0].pixel_aspect, 2);
    EXPECT_EQ(read("side.mp4")[0].pixel_aspect, 0.5);
    for (const char* name : {"out.mp4", "out.y4m"}) {
        copy("in.mp4", name);
        EXPECT_EQ(probe(name, "stream=sample_aspect_ratio"), "2:1");
        copy("side.mp4", name);
        EXPECT_EQ(read(name)[0].pixel_aspect, 0.5);
    }
}

TEST_F(VideoPixels, OfAnOddSizeKeepItOrArePaddedAloud) {
    ffmpeg(pattern + "-frames:v 2 -vf format=yuv444p,crop=95:63,format=yuv420p in.y4m");
    copy("in.y4m", "out.mp4");
    EXPECT_EQ(probe("out.mp4", "stream=width,height"), "95,63");
    copy("in.y4m", "out.mp4", {.codec = "libopenh264"});
    EXPECT_EQ(probe("out.mp4", "stream=width,height"), "96,64");
    EXPECT_THAT(warnings, warned("padded to 96x64"));
}

TEST_F(VideoPixels, AllComeOutWhenTheSizeAndFormatChangeMidway) {
    ffmpeg(pattern + "-frames:v 5 " + h264 + "a.264");
    ffmpeg(pattern + "-frames:v 5 -s 48x32 -pix_fmt yuv422p10 " + h264 + "b.264");
    shell("cat a.264 b.264 >in.264");
    copy("in.264", "out.mkv", lossless);
    const std::vector<Frame> frames = read("out.mkv");
    ASSERT_EQ(frames.size(), 10);
    EXPECT_GT(cv::PSNR(frames[5].image, frames[0].image), 17);
    EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("the size changes to 48x32")));
    EXPECT_THAT(damage, IsEmpty());
}

TEST_F(VideoPixels, WithNoSourceAreWrittenToo) {
    const cv::Mat skin(32, 48, CV_8UC3, cv::Scalar(224, 140, 90));
    for (const char* name : {"out.mp4", "out.y4m", "out.webm", "out.avi"}) {
        write({{skin, 0}, {skin, 0.04}, {skin, 0.08}}, name);
        EXPECT_LE(difference(first_rgb(name), skin), 2) << name;
        EXPECT_EQ(probe(name, "frame=best_effort_timestamp_time"), "0.000000\n0.040000\n0.080000") << name;
    }
}

TEST_F(VideoPixels, LargerThan8KAreEncodedWithoutHoldingFramesBack) {
    const cv::Mat usual(32, 48, CV_8UC1, 90), huge(4368, 8192, CV_8UC1, 90);
    write({{usual, 0}}, "usual.mp4");
    write({{huge, 0}}, "huge.mp4");
    EXPECT_EQ(probe("usual.mp4", "stream=has_b_frames"), "2");
    EXPECT_EQ(probe("huge.mp4", "stream=width,height,has_b_frames"), "8192,4368,0");
}

}  // namespace
}  // namespace unshimmer::media
