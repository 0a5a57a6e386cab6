#include <sstream>

#include "tests/lib/media/video_fixture.hpp"
#include "tests/support/full_disk.hpp"

namespace unshimmer::media {
namespace {

namespace fs = std::filesystem;
using test::difference;
using test::fails_with;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

class VideoStreams : public test::VideoTest {
protected:
    std::vector<double> numbers(const std::string& file, const std::string& entry, const std::string& streams = "v") {
        std::istringstream text(probe(file, entry, streams));
        return {std::istream_iterator<double>(text), {}};
    }

    std::string sound_digest(const std::string& name) {
        return shell(FFMPEG " -v error -i " + name + " -map 0:a -c copy -f streamhash -");
    }

    void keep_first(const std::string& name, double share) {
        fs::resize_file(folder / name, static_cast<std::uintmax_t>(fs::file_size(folder / name) * share));
    }
};

TEST_F(VideoStreams, KeepEachFramesOwnTime) {
    for (const std::string timing : {"-vf \"select='lt(n,8)+not(mod(n,5))'\" -fps_mode vfr ", "-r 30000/1001 "}) {
        ffmpeg(pattern + tone + timing + h264 + "in.mp4");
        const std::vector<double> times = numbers("in.mp4", "frame=pts_time");
        std::vector<double> read_times;
        for (const Frame& frame : read("in.mp4")) read_times.push_back(frame.time);
        EXPECT_THAT(read_times, Pointwise(DoubleNear(1e-6), times));
        for (const char* name : {"out.mp4", "out.mkv"}) {
            copy("in.mp4", name);
            EXPECT_THAT(numbers(name, "frame=pts_time"), Pointwise(DoubleNear(1e-3), times)) << name;
        }
    }
    EXPECT_EQ(probe("out.mp4", "stream=avg_frame_rate,duration"), probe("in.mp4", "stream=avg_frame_rate,duration"));
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(VideoStreams, SayWhatY4mCannotHold) {
    ffmpeg(pattern + tone + "-vf \"select='not(eq(n,5))'\" -fps_mode vfr " + h264 + "in.mkv");
    copy("in.mkv", "out.y4m");
    EXPECT_EQ(read("out.y4m").size(), 24);
    EXPECT_THAT(warnings,
                ElementsAre(HasSubstr("stream 1 (sound, vorbis), which is dropped"), HasSubstr("fixed rate")));
}

TEST_F(VideoStreams, CopyEverySoundTrackWithItsOffset) {
    ffmpeg(pattern + "-itsoffset 0.5 " + tone + tone + "-map 0 -map 1 -map 2 -c:a flac -metadata:s:a:1 language=fra " +
           h264 + "in.mkv");
    for (const char* name : {"out.mkv", "out.mp4"}) {
        copy("in.mkv", name);
        EXPECT_EQ(sound_digest(name), sound_digest("in.mkv"));
        EXPECT_THAT(numbers(name, "stream=start_time", "a"), Pointwise(DoubleNear(2e-3), {0.5, 0.0})) << name;
        EXPECT_EQ(probe(name, "stream_tags=language", "a:1"), "fra");
    }
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(VideoStreams, CopySubtitlesChaptersAndTags) {
    folder.write("a.srt", "1\n00:00:00,200 --> 00:00:00,600\nHello\n");
    folder.write("tags.txt", ";FFMETADATA1\ntitle=Gate\n[CHAPTER]\nTIMEBASE=1/10\nSTART=2\nEND=8\ntitle=Arrival\n");
    ffmpeg(pattern + "-i a.srt -i tags.txt -map_metadata 2 -c:s copy " + h264 + "in.mkv");
    copy("in.mkv", "out.mkv");
    const std::string entries = "packet=pts_time,duration_time,size:chapter=start_time:chapter_tags:format_tags=title";
    EXPECT_THAT(probe("out.mkv", entries, "s"), testing::AllOf(HasSubstr("Arrival"), probe("in.mkv", entries, "s")));
    copy("in.mkv", "out.mp4");
    EXPECT_THAT(warnings, warned("(subtitle, subrip), which is dropped"));
}

TEST_F(VideoStreams, ConvertSoundThatTheContainerRefuses) {
    ffmpeg(pattern + "-itsoffset 0.4 " + tone + "-c:a pcm_mulaw -ar 8000 " + h264 + "in.mkv");
    for (const auto& [name, codec] :
         {std::pair<std::string, std::string>{"out.mp4", "aac"}, {"out.webm", "opus"}, {"out.ts", "aac"}}) {
        copy("in.mkv", name);
        EXPECT_EQ(probe(name, "stream=codec_name", "a").substr(0, codec.size()), codec);
        EXPECT_THAT(
            warnings,
            warned(fmt::format("{}: cannot hold stream 1 (sound, pcm_mulaw), which is converted to {}", name, codec)));
        EXPECT_NEAR(numbers(name, "stream=start_time", "a")[0] - numbers(name, "stream=start_time")[0], 0.4, 0.03);

        std::string samples = shell(FFMPEG " -v error -i " + name + " -ar 8000 -f f32le -");
        const cv::Mat sound(1, static_cast<int>(samples.size() / sizeof(float)), CV_32F, samples.data());
        EXPECT_NEAR(sound.cols, 8000, 400);
        EXPECT_NEAR(cv::norm(sound) / std::sqrt(8000), 0.125 / std::sqrt(2), 0.004) << "the tone's level";
    }
    ffmpeg(pattern + tone + "-c:a libopus " + h264 + "opus.mkv");
    copy("opus.mkv", "out.mov");
    EXPECT_EQ(probe("out.mov", "stream=codec_name", "a"), "aac");
}

TEST_F(VideoStreams, ConvertSoundWhoseChannelsChangeMidway) {
    ffmpeg(pattern + tone + h264 + "-c:a ac3 -ac 1 a.ts");
    ffmpeg(pattern + tone + h264 + "-c:a ac3 -ac 6 -ar 32000 b.ts");
    shell("cat a.ts b.ts >in.ts");
    copy("in.ts", "out.3gp");
    EXPECT_EQ(probe("out.3gp", "stream=codec_name", "a"), "aac");
    EXPECT_NEAR(numbers("out.3gp", "stream=duration", "a")[0], 2, 0.1);
}

TEST_F(VideoStreams, GoIntoEveryContainer) {
    ffmpeg(pattern + tone + h264 + "-c:a aac in.ts");
    for (const std::string extension :
         {"mp4", "mov", "3gp", "mkv", "webm", "ts", "flv", "nut", "avi", "y4m", "264", "hevc"}) {
        const std::string name = "out." + extension;
        EXPECT_TRUE(container_of(name)->holds(container_of(name)->encoder_for({}))) << name;
        copy("in.ts", name);
        EXPECT_EQ(read(name).size(), 25) << name;
    }
    EXPECT_LT(read("out.mp4")[0].time, 0.1) << "a broadcast clock starts at 0";
    EXPECT_THAT(damage, IsEmpty());
}

TEST_F(VideoStreams, TakeACodecAndAQuality) {
    ffmpeg(pattern + "-frames:v 5 in.y4m");
    for (const std::string codec : {"h264", "hevc", "mjpeg", "mpeg4"}) {
        copy("in.y4m", "fine.mkv", {.codec = codec});
        copy("in.y4m", "coarse.mkv", {.codec = codec, .quality = 30});
        EXPECT_EQ(probe("fine.mkv", "stream=codec_name"), codec);
        EXPECT_LT(fs::file_size(folder / "coarse.mkv"), fs::file_size(folder / "fine.mkv") * 0.8) << codec;
        EXPECT_GT(cv::PSNR(read("fine.mkv")[4].image, read("in.y4m")[4].image), 28) << codec;
    }
}

TEST_F(VideoStreams, AreTheSameBytesOnEveryRun) {
    ffmpeg(pattern + tone + h264 + "in.mp4");
    copy("in.mp4", "a.mkv");
    copy("in.mp4", "b.mkv");
    EXPECT_TRUE(test::read_file(folder / "a.mkv") == test::read_file(folder / "b.mkv"));
    EXPECT_THAT(test::read_file(folder / "a.mkv"), testing::AllOf(HasSubstr("crf=16.0"), HasSubstr("subme=2")));
}

TEST_F(VideoStreams, WithNoCountOrTimesAreReadToTheEnd) {
    ffmpeg(pattern + h264 + "bare.264");
    const std::vector<Frame> frames = read("bare.264");
    ASSERT_EQ(frames.size(), 25);
    EXPECT_NEAR(frames[24].time - frames[0].time, 0.96, 1e-6);
    EXPECT_EQ(VideoReader(folder / "bare.264", {}, warn).count_hint(), 0);
    copy("bare.264", "out.mkv");
    EXPECT_EQ(VideoReader(folder / "out.mkv", {}, warn).count_hint(), 25);
}

TEST_F(VideoStreams, ThatWereJoinedEndToEndRunOn) {
    ffmpeg(pattern + tone + h264 + "-c:a aac part.ts");
    shell("cat part.ts part.ts >in.ts");
    copy("in.ts", "out.mp4");
    const std::vector<Frame> frames = read("out.mp4");
    EXPECT_NEAR(frames.back().time - frames.front().time, 1.96, 0.05);
    EXPECT_NEAR(numbers("out.mp4", "stream=duration", "a")[0], 2, 0.1);
}

TEST_F(VideoStreams, AreCutAtTheFramesOfAStraightDecode) {
    ffmpeg(pattern + tone + h264 + "-bf 3 -g 250 in.mp4");
    const std::vector<Frame> all = read("in.mp4"), part = read("in.mp4", {13, 20});
    ASSERT_EQ(part.size(), 7);
    EXPECT_EQ(part[0].index, 13);
    EXPECT_EQ(difference(part[0].image, all[13].image), 0);
    write(part, "out.mp4");
    EXPECT_EQ(read("out.mp4")[0].time, 0);
    EXPECT_NEAR(numbers("out.mp4", "stream=duration", "a")[0], 0.28, 0.03);
    EXPECT_THAT([&] { read("in.mp4", {25}); }, fails_with("in.mp4: has 25 frames, so none is frame 25"));
}

TEST_F(VideoStreams, ThatEndEarlyGiveWhatDecodesAndSaySo) {
    for (const std::string& output :
         {h264 + "-movflags faststart in.mp4", h264 + "in.mkv", h264 + "in.avi", std::string("in.y4m")}) {
        const std::string name = output.substr(output.rfind("in."));
        ffmpeg(pattern + output);
        keep_first(name, 0.7);
        damage.clear();
        EXPECT_THAT(read(name).size(), testing::AllOf(testing::Gt(5), testing::Lt(25))) << name;
        EXPECT_THAT(damage, ElementsAre(HasSubstr(name + ": damaged")));
    }
}

TEST_F(VideoStreams, WithAHoleGoOnAfterItAndListIt) {
    for (const std::string name : {"in.ts", "in.mkv"}) {
        ffmpeg("-f lavfi -i testsrc2=s=96x64:d=12 " + h264 + "-g 10 -cluster_size_limit 2000 " + name);
        std::string bytes = test::read_file(folder / name);
        folder.write(name, bytes.replace(bytes.size() * 3 / 4 / 188 * 188, 20UL * 188, 20UL * 188, '\0'));
        damage.clear();
        const std::vector<Frame> frames = read(name);
        EXPECT_LT(frames.size(), 300);
        EXPECT_NEAR(frames.back().time, 11.96, 1e-3);
        EXPECT_THAT(damage, ElementsAre(testing::ContainsRegex(name + ": damaged between frame 2.. .[89]")));
        write(frames, "out.mp4");
        EXPECT_EQ(read("out.mp4").size(), frames.size());
    }
}

TEST_F(VideoStreams, ThatCannotBeReadFailWithTheCause) {
    ffmpeg(pattern + h264 + "no_index.mp4");
    keep_first("no_index.mp4", 0.6);
    ffmpeg(tone + "sound.mp4");
    folder.write("notes.txt", std::string(4000, 'x'));
    folder.write("empty.mkv", "");
    EXPECT_THAT([&] { read("no_index.mp4"); }, fails_with("moov atom not found"));
    EXPECT_THAT([&] { read("sound.mp4"); }, fails_with("sound.mp4: no video stream (it has 1 audio stream)"));
    EXPECT_THAT([&] { read("notes.txt"); }, fails_with("not a picture or a video"));
    EXPECT_THAT([&] { read("empty.mkv"); }, fails_with("empty.mkv: is cut short"));
    EXPECT_THAT([&] { read("missing.mp4"); }, fails_with("missing.mp4: cannot read it: No such file"));
}

TEST_F(VideoStreams, ThatClaimTooManyPixelsAreRefusedByTheirHeader) {
    folder.write("huge.y4m", "YUV4MPEG2 W16000 H16000 F25:1 C420\nFRAME\n");
    EXPECT_THAT([&] { read("huge.y4m"); }, fails_with("16000x16000 is over the limit"));
}

TEST_F(VideoStreams, SayThatTheyAreGeneratedHoweverLateThatStarts) {
    ffmpeg(pattern + tone + h264 + "-metadata comment=mine -metadata:s:a language=fra in.mp4");
    for (const std::string type : {".mp4", ".mkv", ".avi", ".flv", ".nut"}) {
        const std::string plain = "plain" + type, late = "late" + type;
        copy("in.mp4", plain);
        copy("in.mp4", "early" + type, {}, [](Frame& frame) { frame.generated = true; });
        copy("in.mp4", late, {}, [](Frame& frame) { frame.generated = frame.index == 20; });
        EXPECT_EQ(probe(plain, "format_tags=comment"), "mine");
        for (const std::string& name : {"early" + type, late}) {
            EXPECT_THAT(probe(name, "format_tags=comment"), HasSubstr("mine\nContains generated pixels")) << name;
        }
        const std::string everything = "packet=stream_index,pts_time,size:stream=avg_frame_rate:stream_tags=language";
        for (const char* streams : {"v", "a"}) {
            EXPECT_EQ(probe(late, everything, streams), probe(plain, everything, streams)) << type;
        }
    }
    EXPECT_EQ(shell("ls -A | grep -c unfinished || true"), "0\n");
    copy("in.mp4", "out.y4m", {}, [](Frame& frame) { frame.generated = true; });
    EXPECT_THAT(warnings, warned("cannot say that it holds generated pixels"));
}

TEST_F(VideoStreams, TakeAnyLegalName) {
    ffmpeg(pattern + tone + "-frames:v 2 " + h264 + "in.mp4");
    const fs::path before = fs::current_path();
    fs::current_path(folder.path());
    for (const std::string name : {"顔 é Ж.mp4", "cam:12:30.mp4", "100%d.mp4", "-x.mp4", "[a].mp4"}) {
        copy("in.mp4", name);
        EXPECT_TRUE(VideoReader(name, {}, warn).next()) << name;
    }
    fs::current_path(before);
}

TEST_F(VideoStreams, HaveNoNameUntilTheyAreFinished) {
    ffmpeg(pattern + tone + h264 + "in.mp4");
    const std::vector<Frame> frames = read("in.mp4");
    for (const bool stopped : {false, true}) {
        {
            VideoWriter writer(folder / "out/a.mp4", files::Existing::refuse, {}, frames[0], warn);
            for (int i = 0; i < 10; ++i) writer.write(frames[i]);
            if (stopped) writer.finish_early(folder / "out/a.partial.mp4");
        }
        EXPECT_EQ(shell("ls -A out"), stopped ? "a.partial.mp4\n" : "");
    }
    EXPECT_EQ(read("out/a.partial.mp4").size(), 10);
    EXPECT_NEAR(numbers("out/a.partial.mp4", "stream=duration", "a")[0], 0.4, 0.03);
}

TEST_F(VideoStreams, FailAloudOnAFullDisk) {
    ffmpeg(pattern + tone + h264 + "in.mp4");
    for (const std::string name : {"out/a.mp4", "out/a.mkv", "out/a.y4m"}) {
        const test::FullDisk disk(4000);
        EXPECT_THAT([&] { copy("in.mp4", name); }, fails_with(name + ": cannot write it: File too large"));
    }
    EXPECT_EQ(shell("ls -A out"), "");
}

}  // namespace
}  // namespace unshimmer::media
