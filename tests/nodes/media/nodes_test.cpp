#include <unshimmer/opencv.hpp>

#include "plugins/harness.hpp"
#include "tests/lib/media/video_fixture.hpp"

namespace unshimmer {
namespace {

using plugins::Harness;
using test::fails_with;
using testing::ElementsAre;
using testing::HasSubstr;

class MediaNodes : public test::VideoTest {
protected:
    static Harness node(const std::string& type, std::initializer_list<Field> params) {
        return {test::built_file("lib/unshimmer/media.so"), type, params};
    }

    std::string at(const std::string& name) const { return folder / name; }

    cv::Mat picture(const std::string& name, cv::Size size = {32, 24}) const {
        cv::Mat image = test::noise(size, CV_8UC3);
        media::save_picture(folder / name, image, files::Existing::refuse);
        return image;
    }

    /// Gives every clip of `reader` to `writer`.
    static void pipe(Harness&& reader, Harness&& writer, Ending ending = Ending::complete) {
        const std::vector<Value> clips = reader.clips();
        writer.plan(clips);
        for (const Value& clip : clips) writer.run_clip(reader.read_clip(clip), clip, ending);
    }

    std::string files_in(const std::string& name) const { return shell("cd " + name + " && ls -A | xargs"); }
};

TEST_F(MediaNodes, ReadListsEachClipWithItsKindAndSubject) {
    picture("in/ada/1.png");
    ffmpeg(pattern + h264 + "in/bo.mp4");
    folder.write("in/notes.txt", "x");
    Harness reader = node("read", {{"path", at("in")}});
    std::vector<std::string> found;
    for (const Value& clip : reader.clips()) {
        for (const char* key : {"name", "kind", "subject"}) found.push_back(clip.get<std::string>(key));
    }
    EXPECT_THAT(found, ElementsAre("ada/1.png", "picture", "ada", "bo.mp4", "video", "bo"));
    EXPECT_THAT(reader.warnings(), warned("notes.txt"));
}

TEST_F(MediaNodes, ReadRepeatsAPictureAsAVideo) {
    const cv::Mat image = picture("a.png");
    Harness reader = node("read", {{"path", at("a.png")}, {"repeat", 3}, {"rate", 10}});
    const Value clip = reader.clips().at(0);
    const std::vector<Value> ticks = reader.read_clip(clip);
    EXPECT_EQ(clip.get<std::string>("kind"), "video");
    ASSERT_EQ(ticks.size(), 3);
    EXPECT_EQ(ticks[2]["frame"].get<double>("time"), 0.2);
    EXPECT_EQ(test::difference(ticks[2]["frame"].image(), image), 0);
}

TEST_F(MediaNodes, ReadCutsVideosAndLeavesPicturesWhole) {
    picture("in/a.png");
    ffmpeg(pattern + h264 + "in/b.mp4");
    Harness reader = node("read", {{"path", at("in")}, {"start", 5}, {"end", 8}});
    const std::vector<Value> clips = reader.clips(), ticks = reader.read_clip(clips.at(1));
    EXPECT_EQ(reader.read_clip(clips[0]).size(), 1);
    ASSERT_EQ(ticks.size(), 3);
    EXPECT_EQ(ticks[0]["frame"].get<int>("index"), 5);
    EXPECT_THAT([&] { node("read", {{"path", at("in")}, {"start", 5}, {"end", 5}}); }, fails_with("after `start`"));
}

TEST_F(MediaNodes, ReadDropsExcludedFramesAndKeepsTheOthersNumbersAndTimes) {
    ffmpeg(pattern + h264 + "in.mp4");
    const auto ticks_without = [&](const char* frames) {
        Harness reader = node("read", {{"path", at("in.mp4")}, {"exclude_frames", frames}});
        return reader.read_clip(reader.clips().at(0));
    };
    std::vector<double> kept;
    for (const Value& tick : ticks_without("0, 2-22,24-99")) {
        kept.insert(kept.end(), {tick["frame"].get<double>("index"), tick["frame"].get<double>("time")});
    }
    EXPECT_THAT(kept, testing::Pointwise(testing::DoubleNear(1e-9), {1.0, 0.04, 23.0, 0.92}));
    EXPECT_THAT([&] { ticks_without("0-24"); }, fails_with("leaves none"));
    for (const char* wrong : {"5-3", "1;2", "-4", "1,,2", "99999999999999999999"}) {
        EXPECT_THAT([&] { ticks_without(wrong); }, fails_with("such as 3,10-20")) << wrong;
    }
}

TEST_F(MediaNodes, ShardsTogetherWriteWhatOneRunDoes) {
    for (const char* name : {"in/a.jpg", "in/a.png", "in/b.jpg", "in/c/1.jpg", "in/c/2.png"}) picture(name);
    ffmpeg(pattern + h264 + "-frames:v 2 in/d.mp4");
    for (const int repeat : {1, 2}) {
        const auto run = [&](const std::string& shard, const char* output) {
            pipe(node("read", {{"path", at("in")}, {"shard", shard}, {"repeat", repeat}}),
                 node("write", {{"path", at(output)}, {"quality", 20}}));
        };
        run("1/1", "whole");
        for (int i = 1; i <= 7; ++i) run(std::to_string(i) + "/7", "shared");  // an overlap would be refused
        EXPECT_EQ(shell("diff -r whole shared; find shared -type f | wc -l; rm -r whole shared"), "6\n");
    }
    EXPECT_EQ(node("read", {{"path", at("in")}, {"shard", "2/2"}}).clips().size(), 2);
    for (const char* wrong : {"0/2", "3/2", "2", "a/b"}) {
        EXPECT_THAT([&] { node("read", {{"path", at("in")}, {"shard", wrong}}).clips(); }, fails_with("I/N")) << wrong;
    }
}

TEST_F(MediaNodes, ReadFailsOneBadFileAloneAndReportsDamage) {
    folder.write("in/a.jpg", "");
    ffmpeg(pattern + "whole.y4m");
    shell("head -c 100000 whole.y4m > in/b.y4m");
    Harness reader = node("read", {{"path", at("in")}});
    const std::vector<Value> clips = reader.clips();
    EXPECT_THAT([&] { reader.read_clip(clips.at(0)); }, fails_with("the file is empty"));
    EXPECT_EQ(reader.read_clip(clips.at(1)).size(), 10);
    EXPECT_THAT(reader.damage(), ElementsAre(HasSubstr("ends inside a frame")));
}

TEST_F(MediaNodes, ReadPairsEachFrameWithItsReference) {
    const cv::Mat still = picture("truth/a.png", {8, 8});
    picture("in/d.png");
    ffmpeg(pattern + "truth/b.y4m -frames:v 20 truth/c.y4m in/a.y4m in/b.y4m in/c.y4m");
    Harness reader = node("read", {{"path", at("in")}, {"reference", at("truth")}});
    const std::vector<Value> clips = reader.clips();
    EXPECT_EQ(test::difference(reader.read_clip(clips.at(0)).at(24)["reference"].image(), still), 0);
    const Value tick = reader.read_clip(clips.at(1)).at(24);
    EXPECT_EQ(test::difference(tick["reference"].image(), tick["frame"].image()), 0);
    EXPECT_THAT([&] { reader.read_clip(clips.at(2)); }, fails_with("c.y4m ends after 20 frames"));
    EXPECT_THAT([&] { reader.read_clip(clips.at(3)); }, fails_with("has no reference"));
}

TEST_F(MediaNodes, WriteGivesBackWhatWasRead) {
    picture("in/sub/a.jpg");
    ffmpeg(pattern + tone + h264 + "in/b.mp4");
    pipe(node("read", {{"path", at("in")}}), node("write", {{"path", at("out")}}));
    EXPECT_EQ(test::read_file(folder / "out/sub/a.jpg"), test::read_file(folder / "in/sub/a.jpg"));
    EXPECT_EQ(probe("out/b.mp4", "stream=nb_frames", "a"), probe("in/b.mp4", "stream=nb_frames", "a"));
    pipe(node("read", {{"path", at("in")}}), node("write", {{"path", at("exact")}, {"lossless", true}}));
    EXPECT_EQ(digest("exact/b.mp4"), digest("in/b.mp4"));
}

TEST_F(MediaNodes, WriteMakesAPictureOfOneChosenFrame) {
    ffmpeg(pattern + h264 + "in.mp4");
    pipe(node("read", {{"path", at("in.mp4")}, {"start", 7}, {"end", 8}}), node("write", {{"path", at("one.png")}}));
    EXPECT_EQ(test::difference(media::load_rgb(folder / "one.png"), read("in.mp4").at(7).image), 0);
}

TEST_F(MediaNodes, WriteGivesPicturesTheirOwnScaleOfQuality) {
    picture("in/a.jpg");
    for (const int quality : {30, 90}) {
        pipe(node("read", {{"path", at("in")}}),
             node("write", {{"path", at(std::to_string(quality))}, {"quality", quality}}));
    }
    EXPECT_LT(file_size(folder / "30/a.jpg"), file_size(folder / "90/a.jpg"));
}

TEST_F(MediaNodes, WriteTakesEnlargedFramesAndBareImages) {
    ffmpeg(pattern + tone + h264 + "in.mp4");
    Harness reader = node("read", {{"path", at("in.mp4")}});
    const Value clip = reader.clips().at(0);
    std::vector<Value> enlarged, bare;
    for (const Value& tick : reader.read_clip(clip)) {
        enlarged.push_back(tick.with("frame", tick["frame"].with("image", cv::repeat(tick["frame"].image(), 2, 2))));
        bare.push_back(tick.with("frame", Value::record({{"image", cv::Mat(16, 16, CV_32FC1, 0.5)}})));
    }
    for (const auto& [name, ticks] : {std::pair{"big.mp4", enlarged}, {"bare.mp4", bare}}) {
        Harness writer = node("write", {{"path", at(name)}});
        writer.plan({clip});
        writer.run_clip(ticks, clip);
    }
    EXPECT_EQ(probe("big.mp4", "stream=width,height,nb_frames"), "192,128,25");
    EXPECT_EQ(probe("big.mp4", "stream=codec_name", "a"), "aac");
    EXPECT_EQ(probe("bare.mp4", "stream=width,duration"), "16,1.000000");
}

TEST_F(MediaNodes, WriteKeepsAStoppedVideoAsPartialAndNothingOfAFailedClip) {
    picture("in/a.png");
    ffmpeg(pattern + h264 + "in/b.mp4");
    pipe(node("read", {{"path", at("in")}}), node("write", {{"path", at("out")}}), Ending::failed);
    EXPECT_EQ(files_in("out"), "\n");
    pipe(node("read", {{"path", at("in")}}), node("write", {{"path", at("out")}}), Ending::stopped);
    EXPECT_EQ(files_in("out"), "b.partial.mp4\n");
    EXPECT_EQ(read("out/b.partial.mp4").size(), 25);
}

TEST_F(MediaNodes, WriteRefusesWhatExistsUnlessToldToResumeOrOverwrite) {
    picture("in/a.png");
    picture("in/b.png");
    folder.write("out/a.png", "earlier");
    const std::vector<Value> clips = node("read", {{"path", at("in")}}).clips();
    EXPECT_THAT([&] { node("write", {{"path", at("out")}}).plan(clips); }, fails_with("--overwrite"));
    EXPECT_THAT(node("write", {{"path", at("out")}, {"resume", true}}).plan(clips), ElementsAre(true, false));
    pipe(node("read", {{"path", at("in")}}), node("write", {{"path", at("out")}, {"resume", true}}));
    EXPECT_EQ(test::read_file(folder / "out/a.png"), "earlier");
    pipe(node("read", {{"path", at("in")}}), node("write", {{"path", at("out")}, {"overwrite", true}}));
    EXPECT_EQ(test::read_file(folder / "out/a.png"), test::read_file(folder / "in/a.png"));
}

}  // namespace
}  // namespace unshimmer
