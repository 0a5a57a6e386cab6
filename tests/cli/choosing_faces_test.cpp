// --roi, --box, --track, --export and --faces-from.

#include "lib/media/picture/picture.hpp"
#include "tests/cli/faces_support.hpp"
#include "tests/cli/outcome.hpp"

namespace unshimmer::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class ChoosingFaces : public FacesCommand {
protected:
    /// Which of the two heads `restore` changes.
    std::string changed_by(const std::vector<std::string>& words) {
        const cv::Mat result = restored(pair, words);
        const auto changed = [&](int x) {
            return changed_pixels(result.colRange(x, x + 160), pair.colRange(x, x + 160));
        };
        return std::string(changed(0) > 0 ? "left" : "") + (changed(160) > 0 ? "right" : "");
    }

    /// Two heads that drift apart.
    std::string clip() const {
        std::vector<cv::Mat> frames(6);
        for (int t = 0; t < 6; ++t) frames[t] = scene(clip_size, {{head(), {2 * t, 0}}, {head(), {200, 3 * t}}});
        return save_clip("in.y4m", frames);
    }

    std::string error_with_table(const std::string& table) const {
        const Outcome refused =
            run_program({"restore", source_file("share/demo/portrait.png"), "-o", folder / "out.png", "--method",
                         "none", "--faces-from", folder.write("table.csv", table)});
        EXPECT_EQ(refused.status, 2);
        return refused.err;
    }

    const cv::Mat pair = scene({320, 160}, {{head(), {0, 0}}, {head(), {160, 0}}});
    const cv::Size clip_size{384, 192};
};

TEST_F(ChoosingFaces, ARegionHoldsTheFacesWhoseCentresAreInIt) {
    EXPECT_EQ(changed_by({"--roi", "225,60,30,30"}), "right");
    EXPECT_EQ(count("tracks"), 1);
}

TEST_F(ChoosingFaces, AnAlignedRegionIsOneCropAndNothingOutsideItChanges) {
    const cv::Rect region(190, 20, 100, 110);
    const cv::Mat result = restored(pair, {"--aligned", "--roi", "190,20,100,110"});
    EXPECT_GT(sharpness(result(region)), 1.5 * sharpness(pair(region)));
    EXPECT_EQ(changed_pixels(result, pair), changed_pixels(result(region), pair(region)));
}

TEST_F(ChoosingFaces, ABoxPicksTheFaceInIt) {
    EXPECT_EQ(changed_by({"--box", "40,30,80,90"}), "left");
    EXPECT_EQ(count("tracks"), 1);
    EXPECT_EQ(outcome.err, "");
}

TEST_F(ChoosingFaces, ABoxIsTrustedWhereNoFaceIsFound) {
    EXPECT_EQ(changed_by({"--box", "210,40,60,75", "--set", "start_score=1"}), "right");
    EXPECT_EQ(count("tracks"), 1);
    EXPECT_THAT(outcome.err, HasSubstr("no face was found in the box"));
}

TEST_F(ChoosingFaces, ATrackKeepsItsNumberAndAMissingOneIsNamed) {
    EXPECT_THAT(changed_by({"--track", "2,7", "--faces", folder / "faces"}), testing::AnyOf("left", "right"));
    EXPECT_TRUE(exists(folder / "faces/in.png-track2-raw.png"));
    EXPECT_THAT(outcome.err, HasSubstr("there is no track 7"));
}

TEST_F(ChoosingFaces, AChoiceOfTheWrongFormIsRefusedWithAnExample) {
    for (const std::string option : {"roi", "box", "track"}) {
        EXPECT_THAT(run_program({"restore", clip(), "-o", folder / "out.y4m", "--" + option, "1,2,x"}),
                    exits_with(2, option, "such as"));
    }
}

TEST_F(ChoosingFaces, ExportedTracksGiveTheSameVideoAgain) {
    run({"restore", clip(), "-o", folder / "a.y4m", "--export", folder / "export", "--set", "export_frames=true"});
    for (const char* file : {"tracks.csv", "track2-generated.png", "track2-generated.npy", "track2-raw.npy",
                             "track1-frame000005-raw.png"}) {
        EXPECT_TRUE(exists(folder / "export/in.y4m-" += file)) << file;
    }
    run({"restore", clip(), "-o", folder / "b.y4m", "--faces-from", folder / "export"});
    EXPECT_TRUE(read_file(folder / "a.y4m") == read_file(folder / "b.y4m"));
}

TEST_F(ChoosingFaces, ATableOfBoxesKeepsItsNumbersAndItsHolesAndEndsWithTheClip) {
    const std::string table = folder.write("table.csv",
                                           "track;frame;x;y;width;height\r\n"
                                           "42;1;250;43;60;75\r\n42;3;250;49;60;75\r\n42;9;250;50;60;75\r\n");
    run({"restore", clip(), "-o", folder / "out.y4m", "--faces-from", table, "--faces", folder / "faces"});
    const auto before = load_clip("in.y4m", clip_size), after = load_clip("out.y4m", clip_size);
    ASSERT_EQ(after.size(), before.size());
    for (std::size_t t = 0; t < after.size(); ++t)
        EXPECT_EQ(changed_pixels(after[t], before[t]) > 0, t == 1 || t == 3) << t;
    EXPECT_TRUE(exists(folder / "faces/in.y4m-track42-generated.png"));
}

TEST_F(ChoosingFaces, AFaultInATableIsNamedWithItsLine) {
    const std::string header = "frame,track,x,y,width,height\n";
    EXPECT_THAT(error_with_table(""), HasSubstr("`frame`"));
    EXPECT_THAT(error_with_table("frame,track,x,y,w,h\n"), HasSubstr("`width`"));
    EXPECT_THAT(error_with_table(header + "0,1,nan,5,9,9\n"), HasSubstr("line 2: `x` must be a number"));
    EXPECT_THAT(error_with_table(header + "0,1,5,5,9\n"), HasSubstr("line 2: `height`"));
    EXPECT_THAT(error_with_table(header + "0.5,1,5,5,9,9\n"), HasSubstr("whole number"));
    EXPECT_THAT(error_with_table(header + "0,1,5,5,9,9\n0,1,6,6,9,9\n"),
                HasSubstr("line 3: track 1 is in frame 0 twice"));
}

TEST_F(ChoosingFaces, AChoiceAppliesToTheProbeAndNotToTheReference) {
    const Outcome answer = run({"verify", clip(), source_file("share/demo/portrait.png"), "--roi", "260,40,60,90",
                                "--threshold", "0.5", "--export", folder / "export"});
    EXPECT_THAT(answer.out, AllOf(testing::StartsWith("match"), testing::Not(HasSubstr("track 2"))));
    EXPECT_TRUE(exists(folder / "export/in.y4m-track1-restored.npy"));
    EXPECT_FALSE(exists(folder / "export/portrait.png-tracks.csv"));
}

}  // namespace
}  // namespace unshimmer::test
