#include "lib/media/inputs.hpp"
#include "lib/media/outputs.hpp"
#include "lib/media/picture_clip.hpp"
#include "tests/lib/media/support.hpp"

namespace unshimmer::media {
namespace {

namespace fs = std::filesystem;
using test::fails_with;
using testing::ElementsAre;
using testing::HasSubstr;

class Planning : public test::MediaTest {
protected:
    void touch(std::initializer_list<const char*> names) {
        for (const char* name : names) folder.write(name, "");
    }

    /// Each clip as "name=subject".
    std::vector<std::string> listed(const std::vector<fs::path>& paths, bool sequences = false) {
        std::vector<std::string> names;
        for (const ClipFiles& input : list_inputs(paths, sequences, warn))
            names.push_back(input.name.string() + "=" + input.subject);
        return names;
    }

    std::vector<PlannedOutput> plan(const std::string& from, const std::string& to, const OutputRules& rules = {},
                                    bool as_videos = false) {
        std::vector<ClipToWrite> clips;
        for (const ClipFiles& input : list_inputs({folder / from}, false, warn)) {
            clips.push_back({input.name, input.path, as_videos || input.is_video()});
        }
        return plan_outputs(clips, folder / to, rules);
    }

    std::vector<std::string> paths_of(const std::vector<PlannedOutput>& outputs) {
        std::vector<std::string> paths;
        paths.reserve(outputs.size());
        for (const PlannedOutput& output : outputs) paths.push_back(output.path.lexically_relative(folder.path()));
        return paths;
    }
};

TEST_F(Planning, ListsAFolderInNaturalOrderAndNamesWhatItSkips) {
    touch({"in/10.png", "in/9.png", "in/B.JPEG", "in/ann/day/a.mp4", "in/notes.txt", "in/._9.png", "in/.git/x.png"});
    fs::create_directory_symlink(folder / "in", folder / "in/ann/loop");
    EXPECT_THAT(listed({folder / "in"}), ElementsAre("9.png=9", "10.png=10", "B.JPEG=B", "ann/day/a.mp4=ann"));
    EXPECT_THAT(warnings, ElementsAre(testing::EndsWith("skipped what is no picture or video: notes.txt")));
}

TEST_F(Planning, PassesOverWhatSystemsAddToAFolder) {
    touch({"in/a.png", "in/@eaDir/a.png/thumb.jpg", "in/#recycle/b.png", "in/$Recycle.Bin/c.png", "in/__MACOSX/a.png",
           "in/@bo/1.png", "in/@bo/@eaDir/1.png/thumb.jpg", "in/Thumbs.db"});
    EXPECT_THAT(listed({folder / "in"}), ElementsAre("@bo/1.png=@bo", "a.png=a"));
    EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(Planning, NamesAnEntryThatCannotBeRead) {
    touch({"in/a.png"});
    fs::create_symlink("b.png", folder / "in/b.png");
    EXPECT_THAT(listed({folder / "in"}), ElementsAre("a.png=a", "b.png=b"));  // which fails alone, when it is read
    fs::create_symlink("cy", folder / "in/cy");
    EXPECT_THAT([&] { listed({folder / "in"}); }, fails_with("in/cy: cannot read it: Too many levels", "move it"));
    EXPECT_THAT(listed({folder.write("list.csv", "in/a.png,Ann\nin/cy,Cy\n")}), ElementsAre("a.png=Ann", "cy=Cy"));
}

TEST_F(Planning, SaysWhenARowAmongNamedOnesIsCalledAfterItsFile) {
    listed({folder.write("list.csv", "1.png,Ann\n2.png,\n")});
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("line 2: it has no subject, so the person is called `2`")));
}

TEST_F(Planning, KnowsAPictureByItsContent) {
    const std::string png = encode_picture("a.png", {test::noise({4, 4}, CV_8UC3)}, {}, warn);
    for (const char* name : {"in/no_extension", "in/really_png.jpg", "in/really_png.mp4"}) folder.write(name, png);
    const std::vector<ClipFiles> inputs = list_inputs({folder / "in"}, false, warn);
    ASSERT_EQ(inputs.size(), 3);
    for (const ClipFiles& input : inputs) EXPECT_EQ(load_rgb(input.pictures.at(0)).cols, 4);
}

TEST_F(Planning, TakesNoInputForAnError) {
    touch({"in/notes.txt", "empty.csv"});
    EXPECT_THAT([&] { listed({folder / "in"}); }, fails_with("in: there is no picture or video"));
    EXPECT_THAT([&] { listed({folder / "gone.mp4"}); }, fails_with("gone.mp4: cannot read it: No such file"));
    EXPECT_THAT([&] { listed({folder / "empty.csv"}); }, fails_with("empty.csv: lists no file"));
}

TEST_F(Planning, ReadsListsAsPeopleSaveThem) {
    touch({"x/a.png", "y/a.png"});
    EXPECT_THAT(listed({folder / "x/a.png", folder / "y/"}), ElementsAre("x/a.png=a", "y/a.png=a"));
    for (const char* text :
         {"x/a.png,\"Lee, Ann\"\ny/a.png\n", "x\\a.png,\"Lee, Ann\"\ny\n",
          "Age,Photo,Name\n31,x/a.png,\"Lee, Ann\"\n31,y\n", "path,age,subject\nx/a.png,31,\"Lee, Ann\"\ny,31\n",
          "subject,path\n\"Lee, Ann\",x/a.png\n,y/a.png\n",
          "\xEF\xBB\xBFPath;Subject\r\n\r\n./x/a.png; Lee, Ann\r\n# later\r\ny;\r\n"}) {
        EXPECT_THAT(listed({folder.write("list.CSV", text)}), ElementsAre("x/a.png=Lee, Ann", "y/a.png=a"));
    }
    EXPECT_THAT(listed({folder.write("list.csv", "path,subject\nlost,Bo\nx,Ann\n")}),
                ElementsAre("lost=Bo", "x/a.png=Ann"));
}

TEST_F(Planning, ReadsNumberedPicturesAsOneClipPastABrokenOne) {
    for (const int number : {1, 2, 10, 11}) {
        save_picture(folder / "seq" / (std::to_string(number) + ".png"), cv::Mat(2, 2, CV_8U, number),
                     files::Existing::refuse);
    }
    touch({"seq/3.png"});
    EXPECT_THAT(listed({folder / "seq/"}, true), ElementsAre("seq=seq"));

    PictureReader reader(list_inputs({folder / "seq"}, true, warn)[0].pictures, {.frames_per_s = 10}, warn, warn);
    std::vector<std::pair<int, double>> frames;
    while (const auto frame = reader.next()) frames.emplace_back(frame->image.at<uchar>(0), frame->time);
    EXPECT_EQ(frames, (decltype(frames){{1, 0}, {2, 0.1}, {10, 0.3}, {11, 0.4}}));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("3.png: the file is empty")));
}

TEST_F(Planning, PairsEachInputWithItsNamesake) {
    touch({"clean/a.jpg", "clean/a.png", "clean/sub/b.jpg"});
    const References references(folder / "clean", false);
    const auto namesake = [&](const char* name) { return references.namesake_of({name, name}).name; };
    EXPECT_EQ(namesake("a.png"), "a.png");
    EXPECT_EQ(namesake("sub/b.png"), "sub/b.jpg");
    EXPECT_THAT([&] { namesake("b.png"); },
                fails_with("b.png: has no reference: expected " + (folder / "clean/b.png").string()));
    EXPECT_THAT([&] { namesake("a.tif"); }, fails_with("could have a.jpg or a.png"));
    EXPECT_EQ(References(folder / "clean/a.jpg", false).namesake_of({"z.png", "z.png"}).name, "a.jpg");
}

TEST_F(Planning, KeepsNamesWhereItCanAndNeverLetsThemCollide) {
    touch({"in/a.jpg", "in/a.png", "in/b.ser", "in/c.mp4", "in/sub/a.png"});
    EXPECT_THAT(paths_of(plan("in", "out.v2")),
                ElementsAre("out.v2/a.jpg", "out.v2/a.png", "out.v2/b.mp4", "out.v2/c.mp4", "out.v2/sub/a.png"));
    EXPECT_THAT(paths_of(plan("in", "out", {.video = {.lossless = true}})),
                ElementsAre("out/a.jpg.png", "out/a.png", "out/b.mkv", "out/c.mp4", "out/sub/a.png"));
    EXPECT_THAT(paths_of(plan("in", "out", {}, true)),
                ElementsAre("out/a.jpg.mp4", "out/a.png.mp4", "out/b.mp4", "out/c.mp4", "out/sub/a.mp4"));
    EXPECT_FALSE(fs::exists(folder / "out"));

    folder.write("twice.csv", "in/a.png\nin/a.png\n");
    EXPECT_THAT([&] { plan("twice.csv", "out"); }, fails_with("would be written here"));
}

TEST_F(Planning, NeverReplacesAnInput) {
    touch({"in/a.mp4", "in/a.partial.mp4", "in/out/a.mp4"});
    fs::create_directory_symlink(folder / "in", folder / "link");
    const OutputRules overwrite{.existing = files::Existing::replace};
    EXPECT_THAT([&] { plan("in/a.mp4", "link/a.mp4", overwrite); }, fails_with("is the input"));
    EXPECT_THAT([&] { plan("in", "in/../in", {.resume = true}); }, fails_with("is the input"));
    EXPECT_THAT([&] { plan("in", "in/out", overwrite); }, fails_with("is one of the inputs"));
    EXPECT_EQ(plan("in", "out")[0].partial_path, folder / "out/a.partial.partial.mp4");
    EXPECT_EQ(plan("in/a.mp4", "b.mp4")[0].partial_path, folder / "b.partial.mp4");
}

TEST_F(Planning, ReplacesOrSkipsWhatExistsOnlyWhenAsked) {
    touch({"in/a.png", "in/b.png", "out/a.png"});
    EXPECT_THAT([&] { plan("in", "out"); }, fails_with("a.png: already exists"));
    EXPECT_FALSE(plan("in", "out", {.existing = files::Existing::replace})[0].done);
    const auto done = [](bool value) { return testing::Field(&PlannedOutput::done, value); };
    EXPECT_THAT(plan("in", "out", {.resume = true}), ElementsAre(done(true), done(false)));
    touch({"in/out/a.png"});
    EXPECT_THAT(plan("in", "in/out", {.resume = true}), ElementsAre(done(true), done(false), done(true)));
}

TEST_F(Planning, RefusesWhatCannotBeWrittenBeforeAnyWork) {
    touch({"in/a.png", "in/b.mp4"});
    EXPECT_THAT([&] { plan("in", "out.mp4"); }, fails_with("there are 2 inputs; name a folder"));
    EXPECT_THAT([&] { plan("in/b.mp4", "out.png"); }, fails_with("the clip is a video"));
    EXPECT_THAT([&] { plan("in/b.mp4", "out.gif"); }, fails_with("cannot write .gif files"));
    EXPECT_THAT([&] { plan("in/a.png", "out.jpg", {{.lossless = true}}); }, fails_with("never lossless"));
    EXPECT_THAT([&] { plan("in/b.mp4", "out.webm", {{.codec = "h264"}}); }, fails_with("cannot hold libx264"));
    EXPECT_THAT([&] { plan("in/b.mp4", "out.mkv", {{.codec = "h999"}}); }, fails_with("no video encoder \"h999\""));
    EXPECT_THAT([&] { plan("in/b.mp4", "out.mkv", {{.quality = 3, .lossless = true}}); }, fails_with("no quality"));
    EXPECT_THAT([&] { plan("in/b.mp4", "out.mp4", {{.quality = 90}}); }, fails_with("0 to 51, where lower is better"));
    EXPECT_THAT([&] { plan_outputs({{"a.png"}, {"b.png"}}, "-", {}); }, fails_with("is one file"));
    EXPECT_THAT([&] { plan("in", "in/a.png/out"); }, fails_with("is not a folder"));
}

}  // namespace
}  // namespace unshimmer::media
