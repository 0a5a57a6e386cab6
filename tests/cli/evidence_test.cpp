#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>

#include "lib/files/sha256.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/media/picture/picture.hpp"
#include "tests/cli/outcome.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/support/files.hpp"

namespace unshimmer::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

class Evidence : public testing::Test {
protected:
    Evidence() { media::save_picture(face_, imaging::blurred(portrait_crop(128), 1.5), files::Existing::refuse); }

    /// Runs a command that must succeed, and gives the runs of its report.
    Json reported(std::vector<std::string> words) const {
        words.insert(words.end(), {"--report", report_});
        const Outcome outcome = run_program(words);
        if (outcome.status != 0) throw std::runtime_error(outcome.err);
        return Json::parse(read_file(report_)).at("runs");
    }

    Json restored() const { return reported({"restore", face_, "-o", output_, "--faces", folder_ / "stills"}).at(0); }

    void rewrite_report(const Json& run) const {
        Json report = Json::parse(read_file(report_));
        report["runs"][0] = run;
        folder_.write(report_, report.dump());
    }

    /// Makes the recorded run look as if it had given an output that is lighter by `levels`.
    void pretend_lighter(Json run, int levels) const {
        cv::imwrite(output_, cv::imread(output_) + cv::Scalar::all(levels));
        for (Json& output : run["clips"][0]["outputs"])
            output["sha256"] = files::sha256_of_file(output["path"].get<std::string>());
        rewrite_report(run);
    }

    Outcome replayed() const { return run_program({"replay", report_}); }

    TemporaryFolder folder_;
    const std::string face_ = folder_ / "face.png";
    const std::string output_ = folder_ / "out.png";
    const std::string report_ = folder_ / "report.json";
};

TEST_F(Evidence, AReportHashesEveryFileAndSaysWhatBecameOfEachFace) {
    const Json run = restored();
    const auto hashed = [](const std::string& path) {
        return Json{{"path", path}, {"sha256", files::sha256_of_file(path)}};
    };
    EXPECT_EQ(run["inputs"], Json::array({hashed(face_)}));
    EXPECT_THAT(run["plugins"], Contains(hashed(plugin_file("restore"))));
    EXPECT_THAT(run["clips"][0]["outputs"], AllOf(Contains(hashed(output_)), testing::SizeIs(4)));

    std::set<std::string> models;
    for (const Json& model : run["models"]) {
        models.insert(fs::path(model["path"].get<std::string>()).stem());
        EXPECT_EQ(model["sha256"], hashed(model["path"])["sha256"]);
        EXPECT_THAT(model["backend"].get<std::string>(), Not(HasSubstr("bf16")));
    }
    EXPECT_THAT(models, testing::ElementsAre("detector-2", "lttgan-256"));

    const Json face = run["clips"][0]["notes"]["face"].front().at(0);
    EXPECT_EQ(face["status"], "ok");
    EXPECT_EQ(face["generated"], true);
    EXPECT_GT(face.at("uncertainty").get<double>(), 0);
}

TEST_F(Evidence, AReportIsPlainJsonThatMergingKeepsWhole) {
    restored();
    const std::string text = read_file(report_);
    EXPECT_EQ(text, nlohmann::ordered_json::parse(text).dump(1) + "\n");
    ASSERT_EQ(run_program({"merge", report_, "-o", folder_ / "merged.json"}).status, 0);
    EXPECT_EQ(read_file(folder_ / "merged.json"), text);
    EXPECT_THAT(run_program({"merge", report_, folder_ / "merged.json", "-o", folder_ / "twice.json"}),
                exits_with(2, "merged.json: this run is given twice"));
}

TEST_F(Evidence, AReplayIsIdenticalAndLeavesTheRecordedOutputsAlone) {
    reported({"restore", face_, "-o", output_, "--faces", folder_ / "stills/", "--overwrite"});
    const auto written = fs::last_write_time(output_);
    fs::remove_all(folder_ / "stills");
    const Outcome outcome = replayed();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, "identical\n");
    EXPECT_EQ(fs::last_write_time(output_), written);
    EXPECT_FALSE(fs::exists(folder_ / "stills"));
}

TEST_F(Evidence, AReplayUsesTheRecordedSeed) {
    Json run = reported({"degrade", face_, "-o", output_, "--seed", "5"}).at(0);
    EXPECT_EQ(replayed().out, "identical\n");
    run["seed"] = 6;
    rewrite_report(run);
    EXPECT_THAT(replayed().out, testing::StartsWith("different\n"));
}

TEST_F(Evidence, AVideoFromAGpuIsReplayedWithTheModelThatTheGpuChose) {
    const std::string clip = folder_ / "in.y4m";
    ASSERT_EQ(run_program({"degrade", face_, "-o", clip, "--frames", "2"}).status, 0);
    Json run = reported({"restore", clip, "-o", folder_ / "out.y4m", "--aligned", "--model", "lttgan-256"}).at(0);
    for (Json& node : run["graph"]) {
        if (node["type"] == "gan-invert") node["params"]["model"] = nullptr;
    }
    rewrite_report(run);
    EXPECT_THAT(replayed().out, testing::StartsWith("different\n"));

    for (Json& model : run["models"]) model["backend"] = "CUDA in fp32";
    rewrite_report(run);
    EXPECT_EQ(replayed().out, "identical\n");
}

TEST_F(Evidence, AComparisonOfTwoInputsReplays) {
    const Json runs = reported({"verify", face_, source_file("share/demo/portrait.png")});
    EXPECT_EQ(runs.size(), 2U);
    EXPECT_EQ(replayed().out, "identical\n");
}

TEST_F(Evidence, TheMergedReportOfShardsReplays) {
    for (const char* name : {"in/a.png", "in/b.png", "in/more/c.png"}) folder_.write(name, read_file(face_));
    for (const std::string shard : {"1", "2"}) {
        reported({"restore", folder_ / "in", "-o", folder_ / "out", "--faces", folder_ / "stills", "--method", "fuse",
                  "--shard", shard + "/2"});
        fs::rename(report_, folder_ / (shard + ".json"));
    }
    ASSERT_EQ(run_program({"merge", folder_ / "1.json", folder_ / "2.json", "-o", report_}).status, 0);
    const Json runs = Json::parse(read_file(report_)).at("runs");
    EXPECT_EQ(runs.at(0)["clips"].size(), 2U);
    EXPECT_EQ(runs.at(1)["clips"].size(), 1U);
    EXPECT_EQ(replayed().out, "identical\n");

    folder_.write("in/b.png", "the second shard's file");
    EXPECT_THAT(replayed().out, HasSubstr("b.png: this input has changed"));
}

TEST_F(Evidence, ARunThatUsedAPipeIsNotReplayed) {
    const auto expect_refusal = [&](const char* cause) {
        const Outcome outcome = replayed();
        EXPECT_THAT(outcome, exits_with(2, "report.json: this run cannot be replayed", cause));
        EXPECT_EQ(outcome.out, "");
    };
    const Outcome piped = run_program({"degrade", face_, "-o", "-", "--frames", "2", "--report", report_});
    expect_refusal("standard output");

    run_command({"/bin/sh", "-c", R"("$0" degrade - -o "$1" --report "$2" --overwrite < "$3")",
                 built_file("bin/unshimmer"), folder_ / "out.y4m", report_, folder_.write("in.y4m", piped.out)});
    expect_refusal("standard input");
}

TEST_F(Evidence, AReplayTellsSmallDifferencesFromLargeOnes) {
    Json run = restored();
    pretend_lighter(run, 1);
    EXPECT_THAT(replayed().out, AllOf(testing::StartsWith("within-tolerance\n"), HasSubstr("PSNR of 48.")));
    pretend_lighter(run, 9);
    const Outcome outcome = replayed();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, AllOf(testing::StartsWith("different\n"), HasSubstr("PSNR of 28.")));
}

TEST_F(Evidence, AReplayNamesAFigureOrAnInputThatChanged) {
    Json run = restored();
    run["clips"][0]["notes"]["face"].front()[0]["eye_distance"] = 5.5;
    rewrite_report(run);
    EXPECT_THAT(replayed().out, HasSubstr("eye_distance: was 5.5, is now"));

    folder_.write(face_, "another file");
    const Outcome outcome = replayed();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, HasSubstr("face.png: this input has changed"));
}

TEST_F(Evidence, ADamagedReportIsRefusedByName) {
    Json run = reported({"degrade", face_, "-o", output_}).at(0);
    run.erase("inputs");
    rewrite_report(run);
    EXPECT_THAT(replayed(), exits_with(2, "report.json: this report is damaged"));
    for (const char* other : {R"({"version": 1, "nodes": {}})", "<!doctype html>\n<html>", "\x89PNG"}) {
        folder_.write(report_, other);
        EXPECT_THAT(replayed(), exits_with(2, "this is not a report; --report FILE.json makes one"));
    }
}

TEST_F(Evidence, NeverReplacesAFileThatTheCommandUses) {
    const std::string graph = folder_.write("mine.json", "{}");
    EXPECT_THAT(run_program({"run", graph, "--report", graph, "--overwrite"}), exits_with(2, "already uses"));
    EXPECT_THAT(run_program({"restore", face_, "-o", output_, "--html", face_, "--overwrite"}),
                exits_with(2, "name a .html file"));
    EXPECT_EQ(run_program({"restore", face_, "-o", output_, "--report", graph}).status, 2);
    EXPECT_FALSE(fs::exists(output_));
}

TEST_F(Evidence, ThePageHoldsItsPicturesAndKeepsNamesAsText) {
    const std::string name = "<script>&\"'{}";
    fs::create_directories(folder_ / "people" / name);
    fs::copy_file(source_file("share/demo/portrait.png"), folder_ / "people" / name / "1.png");
    fs::rename(face_, folder_ / (name + ".png"));
    const Outcome outcome = run_program({"identify", folder_ / (name + ".png"), "--gallery", folder_ / "people",
                                         "--method", "gan", "--html", folder_ / "page.html"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(
        read_file(folder_ / "page.html"),
        AllOf(Not(HasSubstr(name)), HasSubstr("<td>&#60;script&#62;&#38;&#34;&#39;{}<td>0."),
              HasSubstr("type=\"range\""), HasSubstr("<img alt=\"uncertainty\" src=\"data:image/png;base64,iVBOR"),
              HasSubstr("<mark>Generated"), Not(HasSubstr("http:"))));
}

}  // namespace
}  // namespace unshimmer::test
