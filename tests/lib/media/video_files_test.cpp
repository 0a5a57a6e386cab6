// What phones, editors and recorders put in a video's file, beside its pixels.

#include <array>
#include <cstring>
#include <sstream>

#include "tests/lib/media/video_fixture.hpp"

namespace unshimmer::media {
namespace {

using test::difference;
using test::fails_with;
using testing::DoubleNear;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

std::string big_endian(std::initializer_list<std::uint32_t> numbers) {
    std::string bytes;
    for (const std::uint32_t number : numbers) {
        for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(number >> shift);
    }
    return bytes;
}

class VideoFiles : public test::VideoTest {
protected:
    /// When ffprobe shows each frame of a stream.
    std::vector<double> times(const std::string& name, const std::string& stream) const {
        std::istringstream text(probe(name, "frame=best_effort_timestamp_time", stream));
        return {std::istream_iterator<double>(text), {}};
    }

    /// ffmpeg's decode of the sound, at 8 kHz.
    cv::Mat sound(const std::string& name) const {
        std::string bytes = shell(FFMPEG " -v quiet -i " + name + " -ar 8000 -f f32le -");
        return cv::Mat(1, static_cast<int>(bytes.size() / sizeof(float)), CV_32F, bytes.data()).clone();
    }

    /// Copies a file of one stream, with a tag that hides its top, bottom, left and right margins.
    void hide_margins(const std::string& from, const std::string& to, std::array<std::uint32_t, 4> margins) {
        const InputPtr input = open_input(folder / from);
        probe_streams(*input, FileWork(folder.path()));
        Muxer muxer(folder / to, container_of(to)->muxer, files::Existing::replace);
        const AVStream& stream = muxer.add_copy_of(*input->streams[0]);
        const AVPacketSideData* crop =
            av_packet_side_data_new(&stream.codecpar->coded_side_data, &stream.codecpar->nb_coded_side_data,
                                    AV_PKT_DATA_FRAME_CROPPING, sizeof margins, 0);
        std::memcpy(crop->data, margins.data(), sizeof margins);
        muxer.start();
        for (const PacketPtr packet = new_packet(); read_packet(*input, from, *packet, warn);)
            muxer.write(*packet, input->streams[0]->time_base, stream);
        muxer.finish_as(folder / to, files::Existing::replace);
    }

    /// Four seconds of 8 kHz sound that is loud from 1 s to 2 s.
    const std::string loud_second = "-f lavfi -i \"aevalsrc='between(t,1,2)*sin(2000*t)/2':d=4:s=8000\" ";
    const std::string long_pattern = "-f lavfi -i testsrc2=s=96x64:r=25:d=4 ";
};

TEST_F(VideoFiles, ThatListOthersAreRefused) {
    ffmpeg(pattern + h264 + "other.mp4");
    ffmpeg("-i other.mp4 -c copy list.m3u8");
    ffmpeg("-i other.mp4 -c copy list.mpd");
    folder.write("list.mp4", "ffconcat version 1.0\nfile other.mp4\n");
    folder.write("list.idx", "# VobSub index file, v7\n");
    for (const std::string name : {"list.mp4", "list.m3u8", "list.mpd", "list.idx"})
        EXPECT_THAT([&] { read(name); }, fails_with(name + ": is a playlist"));
    shell("cp list.m3u8 hls.mp4");
    EXPECT_THAT([&] { read("hls.mp4"); }, fails_with("hls.mp4: is "));
}

TEST_F(VideoFiles, AreNeverTakenForAPattern) {
    ffmpeg(pattern + "-frames:v 3 %d.tga");
    EXPECT_THAT([&] { read("%d.tga"); }, fails_with("No such file"));
    ffmpeg(pattern + "-frames:v 1 -s 32x32 small.tga");
    for (const std::string name : {"%d.tga", "*.tga"}) {
        std::filesystem::copy_file(folder / "small.tga", folder / name);
        const std::vector<Frame> frames = read(name);
        ASSERT_EQ(frames.size(), 1) << name;
        EXPECT_EQ(frames[0].image.cols, 32) << name;
    }
}

TEST_F(VideoFiles, GiveTheirDemuxerNoWayToOpenAnother) {
    ffmpeg(pattern + "-frames:v 1 " + h264 + "in.mp4");
    const InputPtr file = open_input(folder / "in.mp4");
    const FileWork quiet(folder.path());
    AVIOContext* other = nullptr;
    EXPECT_LT(file->io_open(file.get(), &other, (folder / "in.mp4").c_str(), AVIO_FLAG_READ, nullptr), 0);
}

TEST_F(VideoFiles, WithALargeHoleGiveAllThatFfmpegDecodes) {
    ffmpeg(long_pattern + loud_second + h264 + "-g 10 -c:a aac whole.ts");
    std::string bytes = test::read_file(folder / "whole.ts");
    folder.write("in.ts", bytes.replace(bytes.size() / 3, 3000, 300'000, '\0'));
    const std::vector<Frame> frames = read("in.ts");
    EXPECT_EQ(frames.size(),
              std::stoul(shell(FFMPEG " -v quiet -i in.ts -an -fps_mode passthrough -f framecrc - | grep -c ^0")));
    EXPECT_NEAR(frames.back().time - frames.front().time, 3.96, 1e-3);
    EXPECT_THAT(damage, testing::Each(HasSubstr("in.ts: damaged between")));
    EXPECT_THAT(damage, testing::Not(IsEmpty()));
    write(frames, "out.mkv");
    EXPECT_NEAR(times("out.mkv", "a").back(), 4, 0.2);
}

TEST_F(VideoFiles, ShowOnlyWhatTheirContainerLeavesUncropped) {
    ffmpeg(pattern + "-frames:v 2 " + h264 + "plain.mp4");
    ffmpeg("-display_rotation 90 -i plain.mp4 -c copy side.mp4");
    for (const auto& [from, name] :
         {std::pair{"plain.mp4", "in.mp4"}, {"plain.mp4", "in.mkv"}, {"side.mp4", "in.mov"}}) {
        hide_margins(from, name, {2, 14, 24, 8});
        EXPECT_EQ(read(name)[0].image.total(), 64 * 48) << name;
        for (const char* output : {"out.mkv", "out.y4m"}) {
            copy(name, output, {.lossless = true});
            EXPECT_EQ(digest(output), digest(name)) << name << output;
        }
    }
}

TEST_F(VideoFiles, AreCroppedExactlyBetweenChromaSamples) {
    ffmpeg("-f lavfi -i \"color=s=32x32:d=0.04,geq=lum='100+X+Y':cb='100+4*X':cr='100+4*Y'\" -c:v ffv1 plain.mkv");
    hide_margins("plain.mkv", "in.mkv", {3, 4, 5, 6});
    const cv::Mat shown = read("in.mkv")[0].image, expected = read("plain.mkv")[0].image({5, 3, 21, 25});
    ASSERT_EQ(shown.size(), expected.size());
    const cv::Rect inside(2, 2, 17, 21);
    EXPECT_EQ(difference(shown(inside), expected(inside)), 0);
}

TEST_F(VideoFiles, KeepQuickTimesKeys) {
    ffmpeg(pattern + "-frames:v 2 " + h264 +
           "-movflags use_metadata_tags -metadata com.apple.quicktime.model=Phone -metadata title=Gate "
           "-metadata creation_time=2020-01-01T10:00:00Z in.mov");
    for (const char* name : {"out.mov", "out.mp4", "out.mkv"}) {
        copy("in.mov", name, {}, [](Frame& frame) { frame.generated = frame.index == 1; });
        EXPECT_EQ(probe(name, "format_tags=com.apple.quicktime.model"), "Phone") << name;
        EXPECT_EQ(probe(name, "format_tags=title"), "Gate") << name;
        EXPECT_EQ(probe(name, "format_tags=creation_time"), "2020-01-01T10:00:00.000000Z") << name;
        EXPECT_TRUE(read(name)[0].generated) << name;
    }
    EXPECT_EQ(probe("out.mov", "format_tags=major_brand"), "qt  ");
}

TEST_F(VideoFiles, KeepCommonTagsInTheBoxesThatEveryPlayerKnows) {
    ffmpeg(pattern + "-frames:v 2 " + h264 + "-metadata title=Gate in.3gp");
    copy("in.3gp", "out.mp4");
    EXPECT_EQ(probe("out.mp4", "format_tags=title"), "Gate");
    EXPECT_THAT(test::read_file(folder / "out.mp4"), HasSubstr("\251nam"));
}

TEST_F(VideoFiles, Give3gpTagsInUtf16AndPassOverBoxesOfAFalseSize) {
    ffmpeg(pattern + "-frames:v 1 " + h264 + "-metadata title=1234567 in.3gp");
    std::string bytes = test::read_file(folder / "in.3gp");
    const auto title_of = [&](const std::string& content) -> std::string {
        folder.write("in.3gp", content);
        const InputPtr file = open_input(folder / "in.3gp");
        const AVDictionaryEntry* title = av_dict_get(file->metadata, "title", nullptr, 0);
        return title ? title->value : "";
    };
    EXPECT_EQ(title_of(bytes.replace(bytes.rfind("1234567"), 8, big_endian({0xFEFF0416, 0x00410000}))), "ЖA");
    for (const std::uint32_t size : {0U, 1U, 7U, 9U, 0xFFFFFFFFU})
        EXPECT_EQ(title_of(bytes.replace(bytes.rfind("titl") - 4, 4, big_endian({size}))), "") << size;
}

TEST_F(VideoFiles, GiveTheLabelBackOrSayThatTheyCannot) {
    ffmpeg(pattern + "-frames:v 2 " + h264 + "-metadata comment=é in.mkv");
    for (const std::string type :
         {"mp4", "m4v", "mov", "3gp", "mkv", "webm", "flv", "nut", "avi", "ts", "y4m", "264", "hevc"}) {
        for (const int first_generated : {0, 1, 2}) {
            warnings.clear();
            copy("in.mkv", "out." + type, {}, [&](Frame& frame) { frame.generated = frame.index >= first_generated; });
            const bool generated = first_generated < 2, holds_tags = container_of("out." + type)->tags != Tags::nowhere;
            EXPECT_EQ(read("out." + type)[0].generated, generated && holds_tags) << type;
            EXPECT_EQ(testing::Value(warnings, warned("cannot say that it holds generated")), generated && !holds_tags);
        }
    }
}

TEST_F(VideoFiles, GiveTheLabelBackHoweverLongTheirTagsAre) {
    for (const int length : {1000, 70'000}) {
        folder.write("tags.txt", fmt::format(";FFMETADATA1\nalbum={0}{0}\ncomment={0}\n", std::string(length, 'x')));
        ffmpeg(pattern + "-i tags.txt -map_metadata 1 -frames:v 1 " + h264 + "in.mkv");
        for (const std::string type : {"mp4", "mov", "3gp", "mkv", "flv", "nut", "avi"}) {
            copy("in.mkv", "out." + type, {}, [](Frame& frame) { frame.generated = true; });
            EXPECT_TRUE(read("out." + type)[0].generated) << type << length;
        }
    }
    EXPECT_THAT(warnings, warned("out.flv: cannot hold the tag \"COMMENT\" of 1000 bytes"));
    EXPECT_THAT(damage, IsEmpty());
}

TEST_F(VideoFiles, KeepTheTimesOfASecondVideoStream) {
    for (const std::string input : {"in.mkv", "in.mp4", "in.ts"}) {
        ffmpeg(pattern + "-f lavfi -i testsrc2=s=32x32:r=10:d=1 -map 0 -map 1 " + h264 + "-bf 3 -b_strategy 0 " +
               input);
        std::vector<double> expected = times(input, "v:1");
        for (double& time : expected) time -= times(input, "v:0")[0];
        for (const char* name : {"out.mkv", "out.mp4"}) {
            copy(input, name);
            EXPECT_THAT(times(name, "v:1"), Pointwise(DoubleNear(1e-3), expected)) << input << name;
        }
        copy(input, "out.avi");
        EXPECT_EQ(probe("out.avi", "frame=width", "v:1"), probe(input, "frame=width", "v:1")) << input;
    }
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(VideoFiles, StartASecondVideoStreamAtAKeyFrameWhenTheyAreCut) {
    ffmpeg(pattern + "-map 0 -map 0 " + h264 + "-g 10 in.mp4");
    write(read("in.mp4", {5}), "out.mkv");
    const std::vector<double> second = times("out.mkv", "v:1");
    EXPECT_EQ(probe("out.mkv", "packet=flags", "v:1").substr(0, 1), "K");
    ASSERT_EQ(second.size(), 15);
    EXPECT_NEAR(second.front(), 0.2, 1e-3);
    EXPECT_THAT(warnings, warned("lacks the frames from a cut to its next key frame"));
}

TEST_F(VideoFiles, KeepFramesHiddenThatWereEditedOutOfASecondVideoStream) {
    ffmpeg(pattern + "-map 0 -map 0 " + h264 + "-g 10 whole.mp4");
    ffmpeg("-ss 0.2 -i whole.mp4 -map 0 -c copy in.mp4");
    copy("in.mp4", "out.mp4");
    EXPECT_EQ(times("out.mp4", "v:1"), times("in.mp4", "v:1"));
    copy("in.mp4", "out.mkv");
    EXPECT_EQ(times("out.mkv", "v:0").front(), 0);
    EXPECT_NEAR(times("out.mkv", "v:1").front(), 0.2, 1e-3);
}

TEST_F(VideoFiles, MakeTheVideoThatWasWorkedOnTheDefault) {
    ffmpeg(pattern + "-map 0 -map 0 -frames:v 2 -s:v:1 32x32 " + h264 + "in.mp4");
    write({*VideoReader(folder / "in.mp4", {}, warn, 1).next()}, "out.mkv");
    EXPECT_EQ(probe("out.mkv", "stream=width:stream_disposition=default"), "32,1\n96,0");
}

TEST_F(VideoFiles, KeepSoundHiddenThatWasEditedOutOfTheirStart) {
    ffmpeg(long_pattern + loud_second + h264 + "-c:a aac -ar 48000 whole.mp4");
    ffmpeg("-ss 2.04 -i whole.mp4 -c copy in.mp4");
    for (const std::string name : {"out.mp4", "out.mkv", "out.webm", "out.ts", "out.flv", "out.nut"}) {
        copy("in.mp4", name);
        EXPECT_LT(cv::norm(sound(name), cv::NORM_INF), 0.05) << name;
        EXPECT_NEAR(sound(name).cols, sound("in.mp4").cols, 250) << name;
        EXPECT_NEAR(times(name, "a")[0], times(name, "v")[0], 0.025) << name;
    }
    EXPECT_EQ(times("out.mkv", "v")[0], 0);
    EXPECT_NEAR(sound("out.mkv").cols, sound("in.mp4").cols, 8);
}

TEST_F(VideoFiles, KeepSoundHiddenThatWasEditedOutOfTheirMiddle) {
    // A late start gives each track an edit list of two entries: a length in ms, a start, and a rate.
    ffmpeg(long_pattern + loud_second + h264 +
           "-bf 0 -c:a aac -ar 48000 -video_track_timescale 48000 -output_ts_offset 1 whole.mp4");
    std::string bytes = test::read_file(folder / "whole.mp4");
    const std::string edits = big_endian({800, 0, 1 << 16, 1600, 48 * 2200, 1 << 16});
    for (std::size_t at = bytes.rfind("moov"); (at = bytes.find("elst", at + 1)) != std::string::npos;)
        bytes.replace(at + 12, edits.size(), edits);
    folder.write("in.mp4", bytes);
    for (const std::string name : {"out.mp4", "out.mkv", "out.webm"}) {
        copy("in.mp4", name);
        EXPECT_LT(cv::norm(sound(name), cv::NORM_INF), 0.05) << name;
        EXPECT_NEAR(times(name, "a").back(), 2.4, 0.05) << name;
        EXPECT_NEAR(times(name, "v").back(), 2.36, 1e-3) << name;
    }
}

}  // namespace
}  // namespace unshimmer::media
