#include <csignal>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "lib/media/picture/picture.hpp"
#include "tests/cli/faces_support.hpp"
#include "tests/cli/outcome.hpp"

namespace unshimmer::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class Events : public FacesCommand {
protected:
    Events() { media::save_picture(ada, head(usual_side, 0.5), files::Existing::refuse); }

    /// Ada is in view for each of these numbers of frames, and away for 24 after each.
    std::string visits(const std::vector<int>& lengths, const std::string& name = "clip.y4m") const {
        const cv::Size size(192, 192);
        std::vector<cv::Mat> frames;
        for (const int length : lengths) {
            for (int i = 0; i < length; ++i) frames.push_back(scene(size, {{head(), {12 + i % 5, 16}}}));
            frames.insert(frames.end(), 24, scene(size, {}));
        }
        return save_clip(name, frames);
    }

    static std::vector<json> parsed(const std::string& output) {
        std::vector<json> events;
        std::istringstream lines(output);
        for (std::string line; std::getline(lines, line);) events.push_back(json::parse(line));
        return events;
    }

    static std::vector<std::string> names_of(const std::vector<json>& events) {
        std::vector<std::string> names;
        names.reserve(events.size());
        for (const json& event : events) names.push_back(event.at("event"));
        return names;
    }

    /// Runs a script in the test's folder, with the program as `$0`.
    Outcome shell(const std::string& script) const {
        return run_command({"/bin/bash", "-c", "cd \"$1\" && " + script, built_file("bin/unshimmer"), folder.path()});
    }

    /// Whether a command that reads clip.y4m through a pipe passes a test while the pipe is still open.
    bool happens_before_the_end(const std::string& command, const std::string& test) const {
        const std::string wait = "for _ in {1..1200}; do " + test + " && touch seen && break; sleep 0.1; done";
        EXPECT_THAT(shell("rm -f seen out; { cat clip.y4m; " + wait + "; } | \"$0\" " + command + " --threads 2 > out"),
                    exits_with(0));
        return std::filesystem::exists(folder / "seen");
    }

    const std::string ada = folder / "ada.png";
};

TEST_F(Events, ATrackStartsIsAnsweredEarlyAndEndsWithTheKeysOfJson) {
    const std::string clip = visits({30});
    const auto events = parsed(run({"identify", clip, "--gallery", ada, "--events"}).out);
    ASSERT_THAT(names_of(events), ElementsAre("start", "answer", "track", "summary"));
    EXPECT_EQ(events[0].at("file"), clip);
    EXPECT_EQ(events[1].at("decision"), "match");
    EXPECT_EQ(events[1].at("last_frame"), 7);
    EXPECT_EQ(events[1].at("candidates").at(0).at("name"), "ada");
    EXPECT_EQ(events[3].at("tracks"), 1);

    const json track = json::parse(run({"identify", clip, "--gallery", ada, "--json"}).out).at("tracks").at(0);
    for (const auto& [key, value] : track.items()) {
        if (key != "threshold" && key != "reason") {
            EXPECT_EQ(events[2].at(key), value) << key;
        }
    }
    EXPECT_GT(events[1].at("threshold"), events[2].at("threshold"));
    EXPECT_GT(events[2].at("threshold"), track.at("threshold"));
}

TEST_F(Events, GiveEachOfVerifysTracksTheWholeRateAndSaySo) {
    const std::string clip = visits({6, 6});
    const json shared = json::parse(run({"verify", clip, ada, "--json"}).out);
    const json own = parsed(run({"verify", clip, ada, "--events", "--json"}).out).back();
    ASSERT_EQ(own.at("tracks").size(), 2);
    EXPECT_LT(own["tracks"][0].at("threshold"), shared.at("tracks").at(0).at("threshold"));
    EXPECT_EQ(own.at("decision"), "match");
    EXPECT_EQ(own.at("rate_per"), "track");
    EXPECT_THAT(own.at("reason").get<std::string>(), HasSubstr("for each track"));
    EXPECT_FALSE(shared.contains("rate_per"));
}

TEST_F(Events, OfAFolderComeClipAfterClip) {
    std::filesystem::create_directory(folder / "clips");
    const std::string first = visits({12}, "clips/a.y4m"), second = visits({6}, "clips/b.y4m");
    const auto events = parsed(run({"verify", folder / "clips", ada, "--events"}).out);
    ASSERT_THAT(names_of(events), ElementsAre("start", "answer", "track", "start", "answer", "track", "summary"));
    for (int i = 0; i < 6; ++i) EXPECT_EQ(events[i].at("file"), i < 3 ? first : second);
    EXPECT_EQ(events[1].at("early"), true);
    EXPECT_EQ(events[4].at("early"), false);
}

TEST_F(Events, AndTracksAndStillsComeWhileTheInputIsStillOpen) {
    visits({12});
    EXPECT_TRUE(happens_before_the_end("verify - ada.png --events", R"(grep -qs '"event":"track"' out)"));
    EXPECT_TRUE(happens_before_the_end("identify - --gallery ada.png", "grep -qs '1. .* ada' out"));
    EXPECT_TRUE(
        happens_before_the_end("restore - --method fuse --faces stills", "ls stills/*-restored.png &> /dev/null"));
}

TEST_F(Events, LeaveNoLookInAReportOrAnExportAndReplay) {
    const std::string report = folder / "run.json";
    run({"verify", visits({12}), ada, "--events", "--report", report, "--export", folder / "faces"});
    EXPECT_THAT(read_file(report), testing::Not(HasSubstr("look_at")));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "faces"), {}), 5);
    EXPECT_THAT(run({"replay", report}).out, StartsWith("identical"));
}

TEST_F(Events, ThatCannotBeWrittenStopTheRun) {
    const auto fails_for = [](const char* cause) {
        return testing::AnyOf(exits_with(1, cause), exits_with(130, cause));
    };
    visits({12});
    EXPECT_THAT(shell("\"$0\" verify clip.y4m ada.png --events > /dev/full"), fails_for("cannot write the result"));
    const std::string closed = "exec 3> >(:); wait $!; \"$0\" verify clip.y4m ada.png --events >&3; exit $?";
    EXPECT_EQ(shell(closed).status, 128 + SIGPIPE);
    EXPECT_THAT(shell("trap '' PIPE; " + closed), fails_for("Broken pipe"));
}

TEST_F(Events, DoNotShareStandardOutputWithVideo) {
    EXPECT_THAT(run_program({"restore", ada, "-o", "-", "--events"}), exits_with(2, "both need standard output"));
}

using StillsAlone = Events;

TEST_F(StillsAlone, NeedNoOutputAndRestoreNoFrame) {
    const Outcome made = run({"restore", visits({12}), "--faces", folder / "stills", "--times", "--events"});
    const auto events = parsed(made.out);
    ASSERT_THAT(names_of(events), ElementsAre("saved", "summary"));
    EXPECT_THAT(events[0].at("paths").get<std::vector<std::string>>(),
                testing::Contains((folder / "stills/clip.y4m-track1-generated.png").string()));
    EXPECT_THAT(made.err, HasSubstr("restored/still"));
    EXPECT_THAT(made.err, testing::Not(testing::AnyOf(HasSubstr("restored/moving"), HasSubstr("pasted"))));
}

TEST_F(StillsAlone, AreLargeEnoughToLookAtThoughAnExportKeepsWhatTheRecogniserSaw) {
    run({"restore", visits({12}), "--method", "fuse", "--faces", folder / "stills", "--export", folder / "export"});
    const auto side = [&](const std::string& name) { return media::read_picture(folder / name, {}).image.cols; };
    EXPECT_EQ(side("stills/clip.y4m-track1-restored.png"), 512);
    EXPECT_EQ(side("stills/clip.y4m-track1-raw.png"), 512);
    EXPECT_EQ(side("export/clip.y4m-track1-restored.png"), 128);
}

TEST_F(StillsAlone, TakeNoOptionOfTheOutput) {
    EXPECT_THAT(run_program({"restore", ada}), exits_with(2, "--output OUTPUT is missing"));
    EXPECT_THAT(run_program({"restore", ada, "--faces", folder / "stills", "--scale", "2"}),
                exits_with(2, "--scale needs -o"));
}

}  // namespace
}  // namespace unshimmer::test
