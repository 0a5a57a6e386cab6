// What `verify` and `identify` decide about two real people, with the shipped recogniser and calibration.

#include <fmt/format.h>

#include "tests/cli/recognition_fixture.hpp"

namespace unshimmer {
namespace {

using nlohmann::json;
using testing::HasSubstr;

/// `ada.png` and `grace.png` are strangers, of 256 px.
class Decisions : public Recognition {
protected:
    Decisions() {
        save("ada.png", imaging::converted(test::portrait_crop(256), CV_8UC3));
        ffmpeg("-i '" + test::source_file("tests/data/hopper.jpg").string() + "' grace.png");
    }

    static void ffmpeg(const std::string& arguments) {
        const test::Outcome outcome = test::run_command({"/bin/sh", "-c", FFMPEG " -nostdin -v error -y " + arguments});
        ASSERT_EQ(outcome.status, 0) << outcome.err;
    }

    static std::string decision(const std::string& line, int status = 0) {
        return answer("verify " + line, status).at("decision");
    }

    /// Grace and then Ada, from afar, with no other sign of the cut.
    static void film_one_after_the_other() {
        for (const std::string name : {"grace", "ada"})
            ASSERT_EQ(run(fmt::format("degrade {0}.png -o {0}.mkv --frames 16 --shrink 2 --strength 2", name)).status,
                      0);
        ffmpeg("-i grace.mkv -i ada.mkv -filter_complex concat -g 4 both.mkv");
    }
};

TEST_F(Decisions, AStrangerIsRuledOutAndTheTextSaysHowFirmly) {
    const json result = answer("verify grace.png ada.png");
    EXPECT_EQ(result["decision"], "no-match") << result;
    EXPECT_LT(result["likelihood_ratio"], 0.1);
    EXPECT_THAT(run("verify grace.png ada.png").out, HasSubstr("support for two people"));
    EXPECT_EQ(decision("grace.png ada.png --miss 0"), "inconclusive");
}

class Spoiled : public Decisions, public testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(Kinds, Spoiled,
                         testing::Values("scale=34:34:flags=area,scale=204:204:flags=neighbor",
                                         "avgblur=sizeX=10:sizeY=1",
                                         "drawbox=x=80:y=140:w=96:h=70:color=0x9cc3de:t=fill", "scale=128:256,setsar=1",
                                         "hflip,vflip"));

TEST_P(Spoiled, StrangersDoNotMatchAndNobodyIsRuledOutOfTheirOwnPicture) {
    ffmpeg(std::string("-i ada.png -vf ") + GetParam() + " a.png");
    ffmpeg(std::string("-i grace.png -vf ") + GetParam() + " g.png");
    EXPECT_NE(decision("a.png g.png"), "match");
    EXPECT_NE(decision("a.png ada.png"), "no-match");
}

TEST_F(Decisions, NoiseIsNobody) {
    for (const std::string seed : {"1", "2"})
        ffmpeg(fmt::format("-f lavfi -i color=gray:s=200x200,noise=alls=20:all_seed={0} -frames:v 1 {0}.png", seed));
    EXPECT_EQ(decision("1.png 2.png --aligned --aligned-references"), "inconclusive");
}

TEST_F(Decisions, ATrackEndsWhereAnotherPersonTakesThePlace) {
    film_one_after_the_other();
    const json result = answer("verify both.mkv ada.png");
    EXPECT_EQ(result["decision"], "match");
    ASSERT_EQ(result["tracks"].size(), 2);
    EXPECT_EQ(result["tracks"][1]["first_frame"], 16);
}

TEST_F(Decisions, NobodyIsRuledOutOfWhatWasNotRead) {
    film_one_after_the_other();
    std::filesystem::resize_file("both.mkv", std::filesystem::file_size("both.mkv") * 2 / 5);
    const json result = answer("verify both.mkv ada.png", 1);
    EXPECT_EQ(result["decision"], "inconclusive");
    EXPECT_THAT(result["reason"].get<std::string>(), HasSubstr("damaged"));
}

TEST_F(Decisions, EveryVideoStreamIsSearchedUnlessOneIsChosen) {
    ffmpeg("-loop 1 -i grace.png -loop 1 -i ada.png -map 0 -map 1 -t 0.2 two.mp4");
    const json result = answer("verify two.mp4 ada.png");
    EXPECT_EQ(result["decision"], "match");
    EXPECT_EQ(result["tracks"].at(1)["stream"], 1);
    EXPECT_EQ(decision("two.mp4 ada.png --stream 0"), "no-match");
    EXPECT_THAT(run("verify two.mp4 ada.png --stream 2").err, HasSubstr("has no video stream 2"));
}

TEST_F(Decisions, SomeoneWhoCrossesSlowVideoGetsATrack) {
    ffmpeg(
        "-f lavfi -i color=gray:s=640x360:r=5:d=2 -i ada.png -filter_complex "
        "\"[1]scale=128:128[a];[0][a]overlay=x='-200+500*t':y=190\" slow.mp4");
    const json result = answer("verify slow.mp4 ada.png");
    EXPECT_EQ(result["decision"], "match");
    EXPECT_EQ(result["tracks"].size(), 1);
}

TEST_F(Decisions, PixelAspectMendsAMissingFlag) {
    ffmpeg("-loop 1 -i ada.png -frames:v 4 -vf scale=256:512,setsar=0 narrow.mp4");
    EXPECT_GT(answer("verify narrow.mp4 ada.png --pixel-aspect 2")["score"], 0.9);
}

TEST_F(Decisions, HowTheProbeIsReadDoesNotReachTheReference) {
    std::filesystem::copy(test::source_file("share/demo/portrait.png"), "portrait.png");
    EXPECT_GT(answer("verify ada.png portrait.png --aligned")["score"], 0.9);
    EXPECT_EQ(decision("ada.png portrait.png --set min_eye_distance=50"), "match");
}

TEST_F(Decisions, ACalibrationHoldsOnlyForTheSettingsThatItMeasured) {
    ASSERT_EQ(run("degrade ada.png -o far.mkv --frames 8 --shrink 3").status, 0);
    EXPECT_EQ(decision("far.mkv ada.png --frames 6"), "match");
    const json result = answer("verify far.mkv ada.png --set amount=2");
    EXPECT_EQ(result["decision"], "inconclusive");
    EXPECT_THAT(result["reason"].get<std::string>(), HasSubstr("amount=2"));
}

TEST_F(Decisions, EnrolDescribesAGallerysFilesAgainUnderTheirNames) {
    folder.write("people.csv", "ada.png,\"Lovelace, Ada\"\ngrace.png,Grace\n");
    ASSERT_EQ(run("enrol people.csv -o old.gallery --recogniser dlib").status, 0);
    ASSERT_EQ(run("enrol old.gallery -o new.gallery").status, 0);
    ASSERT_EQ(run("enrol people.csv -o fresh.gallery").status, 0);
    EXPECT_EQ(test::read_file("new.gallery"), test::read_file("fresh.gallery"));
    EXPECT_THAT(refusal("enrol old.gallery -o old.gallery --overwrite"), HasSubstr("never replaced"));
}

TEST_F(Decisions, CalibrateFilmsAndSpoilsAFolderItself) {
    std::filesystem::create_directory("people");
    ffmpeg("-loop 1 -i ada.png -frames:v 30 -vf scale=128:128,hue=h=12*n people/%d.png");
    const json made = answer("calibrate people -o mine.json --aligned --recogniser dlib");
    EXPECT_EQ(made["subjects"], 90);
    EXPECT_TRUE(made.at("lowest_miss").is_null());
    EXPECT_THAT(answer("verify grace.png ada.png --calibration mine.json")["reason"].get<std::string>(),
                HasSubstr("rules nobody out"));
}

/// It needs the development data, which UNSHIMMER_DATA names.
TEST_F(Decisions, FarClipsFindTheirPeopleOnAnotherDay) {
    const std::filesystem::path data = std::getenv("UNSHIMMER_DATA") ? std::getenv("UNSHIMMER_DATA") : "";
    if (data.empty() || !exists(data / "otherday")) GTEST_SKIP() << "UNSHIMMER_DATA names no folder with `otherday`";
    const json rates = json::parse(test::run_program({"evaluate", data / "otherday/far", "--shard", "1/3", "--gallery",
                                                      data / "otherday/gallery.csv", "--precision", "fp32", "--json"})
                                       .out);
    EXPECT_GE(rates["top1"], 0.68);
    EXPECT_LE(rates["accepted_impostor"], 0.01);
    EXPECT_LE(rates["excluded_genuine"], 0.02);
}

}  // namespace
}  // namespace unshimmer
