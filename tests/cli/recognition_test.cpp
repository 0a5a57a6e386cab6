#include "lib/network/builder/onnx.hpp"
#include "tests/cli/recognition_fixture.hpp"

namespace unshimmer {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

TEST_F(Recognition, VerifiesAClipThroughTurbulenceWithoutGeneratedPixels) {
    ASSERT_EQ(run("degrade ada.png -o clip.mp4 --strength 3 --frames 32 --shrink 2").status, 0);
    const json result = answer("verify clip.mp4 ada.png");
    EXPECT_EQ(result["decision"], "match") << result["reason"];
    EXPECT_GE(result.at("score").get<double>(), result.at("threshold").get<double>());
    EXPECT_GT(result.at("score").get<double>(), result.at("raw_score").get<double>());
    EXPECT_EQ(result["method"], "fuse");
    EXPECT_EQ(result["generated"], false);
    ASSERT_EQ(result["tracks"].size(), 1);
    const json& track = result["tracks"][0];
    EXPECT_EQ(track["file"], "clip.mp4");
    EXPECT_EQ(track["last_frame"], 31);
    EXPECT_NEAR(track["last_time"], 1.24, 1e-6);
    EXPECT_NEAR(track["eye_distance"], 16, 3);

    EXPECT_THAT(run("verify clip.mp4 ada.png --method gan --threshold 0.9999").out,
                AllOf(testing::StartsWith("no-match"), HasSubstr("GENERATED")));
}

TEST_F(Recognition, NoFaceIsInconclusive) {
    const json probe = answer("verify wall.png ada.png");
    EXPECT_EQ(probe["decision"], "inconclusive");
    EXPECT_EQ(probe["reason"], "no face was found in the probe");
    EXPECT_TRUE(probe.at("score").is_null());
    EXPECT_THAT(run("verify ada.png wall.png").out,
                AllOf(testing::StartsWith("inconclusive"), HasSubstr("wall.png: no face was found")));
}

TEST_F(Recognition, ABystanderInAReferenceIsNeverGuessedAt) {
    cv::Mat two;
    cv::hconcat(face, face, two);
    save("two.png", two);
    const json result = answer("verify ada.png two.png");
    EXPECT_EQ(result["decision"], "inconclusive");
    EXPECT_THAT(result["reason"].get<std::string>(), HasSubstr("it shows 2 faces"));
    EXPECT_EQ(answer("verify ada.png two.png --subject central")["decision"], "match");
}

TEST_F(Recognition, ARateBeyondTheCalibrationIsInconclusive) {
    const json result = answer("verify ada.png ada.png --far 1e-12");
    EXPECT_EQ(result["decision"], "inconclusive");
    EXPECT_NEAR(result["score"], 1, 1e-4);
}

TEST_F(Recognition, AnEmptyOrDamagedGalleryIsRefused) {
    std::filesystem::create_directory("nobody");
    EXPECT_THAT(refusal("identify ada.png --gallery nobody"), HasSubstr("nobody"));
    EXPECT_THAT(refusal("identify ada.png --gallery wall.png"), HasSubstr("the gallery is empty"));
    EXPECT_EQ(run("enrol wall.png -o people.gallery").status, 1);
    EXPECT_FALSE(std::filesystem::exists("people.gallery"));

    ASSERT_EQ(run("enrol ada.png -o people.gallery").status, 0);
    const std::string damaged = test::read_file("people.gallery").substr(0, 300);
    folder.write("people.gallery", damaged);
    EXPECT_THAT(refusal("identify ada.png --gallery people.gallery"),
                HasSubstr("people.gallery: the gallery is damaged"));
    EXPECT_THAT(refusal("enrol ada.png -o people.gallery --append"), HasSubstr("damaged"));
    EXPECT_EQ(test::read_file("people.gallery"), damaged);
}

TEST_F(Recognition, TheTextNamesTheClosestOfSeveralReferencesAndTheThreshold) {
    ASSERT_EQ(run("enrol ada.png -o people.gallery").status, 0);
    EXPECT_THAT(run("verify ada.png people.gallery").out,
                AllOf(testing::ContainsRegex("closest: .*ada.png"), HasSubstr("`identify` tells people apart")));
    EXPECT_THAT(run("identify ada.png --gallery people.gallery --threshold 0.5 --html page.html").out,
                HasSubstr("threshold 0.500"));
    EXPECT_THAT(test::read_file("page.html"), HasSubstr("Threshold 0.500"));
}

TEST_F(Recognition, ANewcomersSlipGetsItsWayOut) {
    ASSERT_EQ(run("enrol ada.png -o people.gallery").status, 0);
    EXPECT_THAT(refusal("enrol ada.png -o people.gallery"), HasSubstr("--append adds to it"));
    EXPECT_THAT(refusal("identify people.gallery --gallery ada.png"), HasSubstr("the probe comes first"));
    folder.write("tone.json", "{}");
    EXPECT_THAT(refusal("verify ada.png ada.png --method tone"), HasSubstr("did you mean the file `tone.json`?"));
    EXPECT_THAT(run("restore wall.png -o out.pgn --method none").err, HasSubstr("taken for a folder"));
}

TEST_F(Recognition, AGalleryIsSearchedByItsOwnRecogniserAndRefusedByAnother) {
    const network::Term x = network::input("x", {1, 3, 32, 32});
    folder.write("mine.onnx", network::OnnxModel({{x}, {{"y", reshape(mean(x, {2, 3}), {1, 3})}}}, {}).bytes());
    ASSERT_EQ(run("enrol ada.png -o mine.gallery --recogniser mine.onnx").status, 0);
    EXPECT_THAT(refusal("identify ada.png --gallery mine.gallery --recogniser dlib"), HasSubstr("mine.onnx"));
    const json track = answer("identify ada.png --gallery mine.gallery")["tracks"][0];
    EXPECT_EQ(track["decision"], "inconclusive");
    EXPECT_THAT(track["reason"].get<std::string>(), HasSubstr("no calibration"));
    EXPECT_EQ(track["candidates"][0]["name"], "ada");
}

TEST_F(Recognition, AChangedPhotographLeavesNothingStale) {
    save("people/Ada/1.png", face);
    ASSERT_EQ(run("enrol people -o people.gallery").status, 0);
    save("people/Ada/1.png", imaging::converted(imaging::luma(face), CV_8UC3));
    EXPECT_EQ(answer("enrol ./people/ -o people.gallery --append")["entries"], 1);
    const json track = answer("identify people --gallery people.gallery")["tracks"][0];
    EXPECT_EQ(track["decision"], "match");
    EXPECT_EQ(track["candidates"][0]["name"], "Ada");
    EXPECT_NEAR(track["candidates"][0]["score"], 1, 1e-5);
}

TEST_F(Recognition, EvaluatesListsAndCountsAnUnreadableProbeAsAMiss) {
    folder.write("broken.png", test::read_file("ada.png").substr(0, 200));
    folder.write("probes.csv", "path,subject\nada.png,\"Lovelace, Ada\"\nbroken.png,\"Lovelace, Ada\"\n");
    folder.write("people.csv", "ada.png,\"Lovelace, Ada\"\n");
    const json rates = answer("evaluate probes.csv --gallery people.csv --scores scores.csv", 1);
    EXPECT_EQ(rates["probes"], 2);
    for (const char* key : {"top1", "top3", "top5", "top20", "tar_at_far", "fnir_at_fpir", "accepted_genuine"}) {
        EXPECT_EQ(rates[key], 0.5) << key;
    }
    EXPECT_THAT(test::read_file("scores.csv"), HasSubstr(R"(broken.png,"Lovelace, Ada","Lovelace, Ada",1,,)"));
}

TEST_F(Recognition, EvaluatesPairsHoweverTheirFileWasSaved) {
    for (const char* name : {"lfw/a/a_0001.png", "lfw/a/a_0002.png"}) save(name, face);
    save("lfw/b/b_0001.png", imaging::converted(imaging::luma(face), CV_8UC3));
    folder.write("pairs.txt", "\xEF\xBB\xBF# two pairs\r\n\r\na\t1\t2\r\na 1 b 1\r\n");
    const json result = answer("evaluate lfw --pairs pairs.txt");
    EXPECT_EQ(result["pairs"], 2);
    EXPECT_EQ(result["accuracy"], 1);
    folder.write("pairs.txt", "a 1 2\na 1\n");
    EXPECT_THAT(refusal("evaluate lfw --pairs pairs.txt"), HasSubstr("pairs.txt: line 2"));
}

TEST_F(Recognition, SaysThatAnInputFromAGenerativeRestorerIsGenerated) {
    ASSERT_EQ(run("degrade ada.png -o far.mp4 --frames 4 --shrink 2 --strength 2").status, 0);
    ASSERT_EQ(run("restore far.mp4 -o restored.mkv").status, 0);
    ASSERT_EQ(run("restore far.mp4 -o restored.png --end 1").status, 0);
    EXPECT_EQ(answer("verify restored.mkv ada.png")["generated"], true);
    EXPECT_EQ(answer("verify ada.png restored.png")["generated"], true);
}

TEST_F(Recognition, NoOutputTakesThePlaceOfAnInput) {
    const std::string list = "ada.png,Ada\n", picture = test::read_file("ada.png");
    folder.write("list.csv", list);
    for (const std::string line :
         {"enrol . -o ada.png", "evaluate list.csv --gallery ada.png --scores ./list.csv",
          "evaluate ada.png --gallery list.csv --scores list.csv", "evaluate list.csv --calibrate list.csv",
          "evaluate list.csv --reference ada.png --metrics psnr --scores list.csv"}) {
        EXPECT_THAT(refusal(line + " --overwrite"), HasSubstr("never replaced")) << line;
    }
    EXPECT_EQ(test::read_file("list.csv"), list);
    EXPECT_EQ(test::read_file("ada.png"), picture);
}

TEST_F(Recognition, RefusesOptionsThatCannotBeMeant) {
    EXPECT_THAT(refusal("restore . -o out --faces ./"), HasSubstr("this is an input"));
    EXPECT_THAT(refusal("identify ada.png --gallery . --export ."), HasSubstr("this is an input"));
    EXPECT_THAT(refusal("restore ada.png -o out --faces work --export work/"), HasSubstr("writes the stills too"));
    EXPECT_THAT(refusal("restore ada.png -o out --faces-from work --export work"), HasSubstr("replace the tracks"));
    EXPECT_THAT(refusal("verify ada.png ada.png --model lttgan"),
                HasSubstr("with --method fuse, has no parameter `model`"));
    EXPECT_THAT(refusal("enrol ada.png -o -"), HasSubstr("only video goes to standard output"));
}

TEST_F(Recognition, ShardsMergeIntoWhatOneRunMakes) {
    for (const int number : {1, 2, 10}) save("people/" + std::to_string(number) + ".png", face * (1 - number / 40.0));
    folder.write("odd.csv", "people/1.png,1\npeople/10.png,10\n");
    folder.write("even.csv", "people/2.png,2\n");
    ASSERT_EQ(run("enrol odd.csv -o 1.gallery").status, 0);
    ASSERT_EQ(run("enrol even.csv -o 2.gallery").status, 0);
    ASSERT_EQ(run("enrol people -o whole.gallery").status, 0);
    ASSERT_EQ(run("merge 2.gallery 1.gallery -o merged.gallery").status, 0);
    EXPECT_EQ(test::read_file("merged.gallery"), test::read_file("whole.gallery"));
    EXPECT_THAT(refusal("merge 1.gallery whole.gallery -o twice.gallery"), HasSubstr("and so does 1.gallery"));

    EXPECT_EQ(answer("evaluate merged.gallery --gallery whole.gallery")["top1"], 1);

    for (const std::string rest : {"odd.csv --scores 1.csv", "even.csv --scores 2.csv", "people --scores whole.csv",
                                   "people --scores whole.npy"}) {
        ASSERT_EQ(run("evaluate --gallery whole.gallery " + rest).status, 0);
    }
    for (const std::string kind : {"csv", "npy"}) {
        ASSERT_EQ(run("merge 2.csv 1.csv -o merged." + kind).status, 0);
        EXPECT_EQ(test::read_file("merged." + kind), test::read_file("whole." + kind));
    }
}

}  // namespace
}  // namespace unshimmer
