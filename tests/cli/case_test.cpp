// Evidence that is moved, tampered with or outdated.

#include "lib/files/sha256.hpp"
#include "tests/cli/outcome.hpp"
#include "tests/cli/recognition_fixture.hpp"

namespace unshimmer::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Casework : public Recognition {
protected:
    static void succeed(const std::string& line) {
        const Outcome outcome = run(line);
        ASSERT_EQ(outcome.status, 0) << outcome.err;
    }

    /// `$0` is the program.
    static Outcome shell(const std::string& script) {
        return run_command({"/bin/bash", "-o", "pipefail", "-ec", script, built_file("bin/unshimmer")});
    }

    static auto differs_for(const std::string& cause) {
        return AllOf(testing::Field(&Outcome::status, 1),
                     testing::Field(&Outcome::out, AllOf(StartsWith("different\n"), HasSubstr(cause))));
    }

    static std::set<std::string> names_in(const fs::path& path) {
        std::set<std::string> names;
        for (const auto& entry : fs::recursive_directory_iterator(path)) {
            if (entry.is_regular_file()) names.insert(entry.path().lexically_relative(path));
        }
        return names;
    }
};

TEST_F(Casework, AMovedReportReplaysFromTheFilesThatMovedWithIt) {
    save("job/in/probe.png", face);
    save("job/in/ada.png", face);
    ASSERT_EQ(shell(R"(cd job; "$0" verify in/probe.png "$PWD/in/ada.png" --report out/run.json)").status, 0);
    fs::copy("job", "copy", fs::copy_options::recursive);
    save("copy/in/ada.png", face / 2);
    EXPECT_THAT(run("replay copy/out/run.json"), differs_for("ada.png: this input has changed"));
    fs::remove_all("copy/in");
    save("copy/in/probe.png", face);
    EXPECT_THAT(run("replay copy/out/run.json"), differs_for("ada.png: this input is missing"));

    fs::rename("job", "moved");
    EXPECT_EQ(run("replay moved/out/run.json").out, "identical\n");
    EXPECT_EQ(run("replay moved/out/run.json --folder moved").out, "identical\n");
}

TEST_F(Casework, AReportThatMovedAloneSaysWhereItsInputsWereRead) {
    succeed("degrade ada.png -o out.png --report run.json");
    fs::create_directory("archive");
    fs::rename("run.json", "archive/run.json");
    EXPECT_THAT(run("replay archive/run.json").out,
                AllOf(StartsWith("identical\n"), HasSubstr("the report has moved")));
    save("out.png", face);
    EXPECT_THAT(run("replay archive/run.json"), differs_for("out.png: this output has changed"));
}

TEST_F(Casework, AnInputThatIsReplacedDuringARunGetsNoHash) {
    // The pipe holds the program up until the file has been replaced.
    EXPECT_THAT(shell(R"("$0" degrade ada.png -o - --frames 12 --report run.json |
                         { head -c 1; cp -p wall.png ada.png; cat; } > /dev/null)"),
                exits_with(1, "ada.png: changed during the run"));
    const auto input = nlohmann::json::parse(read_file("run.json"))["runs"][0]["inputs"][0];
    EXPECT_EQ(input, nlohmann::json({{"path", "ada.png"}, {"sha256", nullptr}, {"changed", true}}));
}

TEST_F(Casework, ACaseReplaysAnywhereWithoutItsOriginals) {
    save("job/probe.png", face);
    save("job/photos/1.png", face);
    fs::create_symlink("1.png", "job/photos/link.png");
    folder.write("job/people.csv", "path,subject\n" + (folder / "job/photos/link.png").string() + ",Ada\n");
    succeed("identify job/probe.png --gallery job/people.csv --case made");
    fs::remove_all("job");
    fs::rename("made", "sent");

    EXPECT_THAT(names_in("sent"),
                testing::IsSupersetOf({"SHA256SUMS", "page.html", "report.json", "inputs/probe.png",
                                       "inputs/people.csv", "inputs/photos/link.png", "stills/input1-track1-raw.png",
                                       "stills/input1-track1-marked.jpg", "stills/reference1-face.jpg"}));
    EXPECT_EQ(shell("cd sent; sha256sum --check --quiet SHA256SUMS").status, 0);
    const auto verdict = answer("replay sent");
    EXPECT_EQ(verdict["verdict"], "identical") << verdict;
    EXPECT_EQ(verdict["seal"], files::sha256_of_file("sent/SHA256SUMS"));
}

TEST_F(Casework, AnyChangeToACaseMakesItDifferent) {
    succeed("restore ada.png -o out.png --method fuse --aligned --case made");
    const auto after = [](const std::string& tampering) {
        return shell("rm -rf copy; cp -r made copy; (cd copy; " + tampering + R"(); "$0" replay copy)");
    };
    EXPECT_EQ(after("touch .DS_Store").out, "identical\n");
    ASSERT_THAT(names_in("made"), testing::Contains("outputs/out.png"));
    for (const std::string& name : names_in("made")) {
        EXPECT_THAT(after("echo >> " + name), differs_for(name + ": has changed"));
        EXPECT_THAT(after("rm " + name), differs_for(name + ": is missing"));
    }
    EXPECT_THAT(after("touch stills/more.png"), differs_for("stills/more.png: has been added"));

    for (const fs::path name : {"page.html", "stills/input1-track1-raw.png", "inputs/ada.png", "outputs/out.png"}) {
        EXPECT_THAT(after("echo >> " + name.string() +
                          "; list=$(sha256sum $(cut -c67- SHA256SUMS)); echo \"$list\" > SHA256SUMS"),
                    differs_for(name.filename()));
    }
}

TEST_F(Casework, ACaseReplacesOnlyAnUntouchedCase) {
    const std::string command = "degrade ada.png -o out.png --overwrite --case ";
    folder.write("notes/mine.txt", "kept");
    EXPECT_THAT(refusal(command + "notes"), HasSubstr("this is not a case"));
    succeed(command + "made");
    succeed(command + "made");
    EXPECT_THAT(refusal("degrade ada.png -o new.png --case made"), HasSubstr("--overwrite replaces it"));
    EXPECT_THAT(refusal("degrade made/inputs/ada.png -o new.png --overwrite --case made"),
                HasSubstr("keep them apart"));
    folder.write("made/mine.txt", "kept");
    EXPECT_THAT(refusal(command + "made"), HasSubstr("mine.txt"));
}

TEST_F(Casework, ThePageShowsBothSidesAndSaysWhatTheAnswerMeans) {
    succeed("degrade ada.png -o clip.y4m --frames 5 --strength 1");
    succeed("verify clip.y4m ada.png --far 0.02 --miss 0.03 --html page.html");
    EXPECT_THAT(read_file("page.html"),
                AllOf(HasSubstr("<img alt=\"reference\""), HasSubstr("The whole frame at 00:00:00."),
                      HasSubstr("The whole picture"), HasSubstr("00:00:00.160 (frame 4)"), HasSubstr("<b>2 %</b>"),
                      HasSubstr("<b>3 %</b>"), HasSubstr(files::sha256_of_file("clip.y4m")),
                      HasSubstr(files::sha256_of_file("ada.png")), HasSubstr("No generated pixels on either side")));
}

TEST_F(Casework, ThePageShowsAGallerysPhotographOnlyWhileItHasTheEnrolledFace) {
    save("probe.png", face);
    succeed("enrol ada.png -o people.gallery");
    const std::string command = "identify probe.png --gallery people.gallery --html page.html --overwrite";
    succeed(command);
    EXPECT_THAT(read_file("page.html"), HasSubstr("<img alt=\"reference\""));
    fs::rename("wall.png", "ada.png");
    succeed(command);
    EXPECT_THAT(read_file("page.html"), AllOf(HasSubstr("Not shown"), Not(HasSubstr("<img alt=\"reference\""))));
}

TEST_F(Casework, TheLabelFollowsGeneratedPixelsIntoPagesAndRawCrops) {
    media::save_picture("made.png", face, files::Existing::refuse, true);
    succeed("verify ada.png made.png --case made");
    EXPECT_THAT(read_file("made/page.html"),
                AllOf(Not(HasSubstr("No generated pixels")), HasSubstr("<th>Probe<td>As filmed"),
                      HasSubstr("<th>Reference<td><mark>Generated")));
    succeed("restore made.png -o out.png --method none --faces stills");

    const auto is_labelled = HasSubstr("TrainedAlgorithmicMedia");
    EXPECT_THAT(read_file("made/stills/input1-track1-raw.png"), Not(is_labelled));
    for (const char* file :
         {"made/stills/reference1-face.jpg", "made/stills/reference1-marked.jpg", "stills/made.png-track1-raw.png"})
        EXPECT_THAT(read_file(file), is_labelled) << file;
}

TEST_F(Casework, NoStillOutlastsItsFace) {
    for (const std::string again : {" --overwrite", " --resume"}) {
        save("in.png", face);
        const std::string command = "restore in.png -o out.png --method none --faces stills";
        succeed(command + " --overwrite");
        folder.write("stills/in.png-track1-notes.png", "the user's own");
        ASSERT_EQ(names_in("stills").size(), 3U);

        folder.write("in.png", "cannot be read");
        EXPECT_EQ(run(command + again).status, 1);
        EXPECT_EQ(names_in("stills").size(), 3U);

        fs::copy_file("wall.png", "in.png", fs::copy_options::overwrite_existing);
        succeed(command + again);
        EXPECT_THAT(names_in("stills"), testing::ElementsAre("in.png-track1-notes.png"));
    }
}

TEST_F(Casework, ResumingMakesAgainWhatCameFromAHalfCopiedInput) {
    succeed("degrade ada.png -o whole.y4m --frames 4");
    const std::string whole = read_file("whole.y4m"),
                      command = "restore in.y4m -o out.y4m --method none --aligned --resume";
    folder.write("in.y4m", whole.substr(0, whole.size() * 5 / 8));
    run(command);
    ASSERT_LT(fs::file_size("out.y4m"), whole.size() * 3 / 4);

    folder.write("in.y4m", whole);
    fs::last_write_time("in.y4m", fs::last_write_time("whole.y4m"));  // as a copy that keeps times leaves it
    EXPECT_EQ(answer(command)["frames"], 4);
    EXPECT_EQ(answer(command)["skipped"], 1);
}

TEST_F(Casework, AShippedModelThatIsMissingOrDamagedIsRefusedBeforeAnyWork) {
    // Models are found beside this library, so a copy of it makes another installation.
    fs::create_directory("lib");
    fs::copy(built_file("lib/libunshimmer_network.so"), "lib");
    const fs::path models = "share/unshimmer/models";
    for (const char* name : {"lttgan.safetensors", "lttgan-256.safetensors", "detector-2.safetensors"}) {
        fs::remove_all(models);
        fs::create_directories(models);
        for (const fs::path& file : fs::directory_iterator(built_file(models)))
            fs::create_symlink(file, models / file.filename());
        std::string weights = read_file(models / name);
        fs::remove(models / name);
        const auto restored = [] {
            return shell(R"(LD_PRELOAD=lib/libunshimmer_network.so "$0" restore ada.png -o out.png)");
        };
        EXPECT_THAT(restored(), exits_with(2, name, "is missing"));
        weights.back() ^= 1;
        folder.write(models / name, weights);
        EXPECT_THAT(restored(), exits_with(2, name, "is damaged"));
        EXPECT_FALSE(fs::exists("out.png"));
    }
}

}  // namespace
}  // namespace unshimmer::test
