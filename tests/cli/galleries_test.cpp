#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <thread>

#include "tests/cli/recognition_fixture.hpp"

namespace unshimmer {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

struct Galleries : Recognition {
    static std::vector<std::string> people_in(const std::string& gallery) {
        const json listing = answer("gallery list " + gallery);
        std::vector<std::string> names;
        for (const json& person : listing["people"]) names.push_back(person["name"]);
        return names;
    }

    /// Whether it comes true within a minute.
    static bool comes_true(const auto& condition) {
        for (int tries = 0; tries < 12'000 && !condition(); ++tries)
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        return condition();
    }
};

TEST_F(Galleries, AppendsAtOnceAllStay) {
    std::vector<std::future<test::Outcome>> runs;
    for (const std::string name : {"a", "b", "c"}) {
        save(name + ".png", face);
        runs.push_back(std::async(std::launch::async, run, "enrol " + name + ".png -o people.gallery --append"));
    }
    for (auto& outcome : runs) EXPECT_EQ(outcome.get().status, 0);
    EXPECT_THAT(people_in("people.gallery"), ElementsAre("a", "b", "c"));
}

TEST_F(Galleries, OnlyRemoveTakesSomeoneOut) {
    save("bo.png", face);
    folder.write("list.csv", "ada.png,Ada\nbo.png,Bo\n");
    ASSERT_EQ(run("enrol list.csv -o people.gallery").status, 0);
    fs::remove("bo.png");
    EXPECT_THAT(run("enrol list.csv -o people.gallery --append").err, HasSubstr("`Bo` keeps"));
    EXPECT_THAT(people_in("people.gallery"), ElementsAre("Ada", "Bo"));

    EXPECT_THAT(refusal("gallery remove people.gallery ada"), HasSubstr("did you mean `Ada`?"));
    EXPECT_THAT(refusal("gallery remove no/such.gallery Ada"), HasSubstr("No such file"));
    EXPECT_FALSE(fs::exists("no"));
    const json removed = answer("gallery remove people.gallery Bo");
    EXPECT_EQ(removed["faces"], 1);
    EXPECT_EQ(removed["people"], 1);
    EXPECT_THAT(people_in("people.gallery"), ElementsAre("Ada"));
    EXPECT_THAT(test::read_file("people.gallery"), Not(HasSubstr("bo.png")));
}

TEST_F(Galleries, NewOnesArePrivateAndAChangeKeepsModesAndLinks) {
    const auto mode_of = [](const char* path) { return static_cast<int>(fs::status(path).permissions()); };
    ASSERT_EQ(run("enrol ada.png -o store/people.gallery").status, 0);
    ASSERT_EQ(run("merge store/people.gallery -o merged.gallery").status, 0);
    EXPECT_EQ(mode_of("store/people.gallery"), 0600);
    EXPECT_EQ(mode_of("merged.gallery"), 0600);

    fs::permissions("store/people.gallery", fs::perms{0660});
    fs::create_symlink("store/people.gallery", "link.gallery");
    save("bo.png", face);
    ASSERT_EQ(run("enrol bo.png -o link.gallery --append").status, 0);
    EXPECT_TRUE(fs::is_symlink("link.gallery"));
    EXPECT_EQ(mode_of("store/people.gallery"), 0660);
    EXPECT_THAT(people_in("store/people.gallery"), ElementsAre("ada", "bo"));
}

TEST_F(Galleries, StillsNeverGoInsideAnInput) {
    save("people/Ada/1.png", face);
    folder.write("list.csv", "people/Ada,Ada\n");
    fs::create_directory_symlink("people", "link");
    for (const std::string rest : {"people --export people/work", "people/ --export link/Ada/new/work/",
                                   "people --set export=people/work", "list.csv --export people/Ada/work"}) {
        EXPECT_THAT(refusal("identify ada.png --gallery " + rest), HasSubstr("inside the input")) << rest;
    }
    EXPECT_EQ(run("identify ada.png --gallery people --export people-work").status, 0);
}

TEST_F(Galleries, ANameStaysTextInATerminal) {
    folder.write("list.csv", "ada.png,\"Ada\n    2. 0.999 Eve\x1B[2K\"\n");
    const std::string shown = "Ada\\n    2. 0.999 Eve\\x1b[2K";
    ASSERT_EQ(run("enrol list.csv -o people.gallery").status, 0);
    fs::rename("ada.png", "a\nmatch.png");
    EXPECT_THAT(test::run_program({"identify", "a\nmatch.png", "--gallery", "people.gallery"}).out,
                AllOf(HasSubstr(shown), HasSubstr("a\\nmatch.png")));
    EXPECT_THAT(run("gallery list people.gallery").out, HasSubstr(shown));
    EXPECT_THAT(refusal("gallery list \x1B[2K"), Not(HasSubstr("\x1B")));
    EXPECT_EQ(test::run_program({"gallery", "remove", "people.gallery", shown}).status, 0);
    EXPECT_THAT(people_in("people.gallery"), ElementsAre());
}

TEST_F(Galleries, ASignalDuringAMergeLeavesNoHiddenFile) {
    ASSERT_EQ(mkfifo("part.gallery", 0600), 0);  // it holds the merge up, with its output open
    fs::create_directory("out");
    for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
        const auto interrupt = [&](int program) {
            EXPECT_TRUE(comes_true([] { return !fs::is_empty("out"); }));
            kill(program, signal);
        };
        const auto usual = std::signal(SIGHUP, SIG_DFL);  // the tests may run under `nohup`
        EXPECT_EQ(test::run_program({"merge", "part.gallery", "-o", "out/all.gallery"}, interrupt).status, 130);
        std::signal(SIGHUP, usual);
        EXPECT_TRUE(fs::is_empty("out")) << signal;
    }
}

TEST_F(Galleries, AHangUpDuringAComparisonLeavesNoGalleryBehind) {
    fs::create_directory("tmp");
    ASSERT_EQ(mkfifo("probes.csv", 0600), 0);  // it holds the run up, once the reference is enrolled
    const auto hang_up = [&](int program) {
        int list = -1;
        EXPECT_TRUE(comes_true([&] { return list >= 0 || (list = open("probes.csv", O_WRONLY | O_NONBLOCK)) >= 0; }));
        EXPECT_FALSE(fs::is_empty("tmp"));
        kill(program, SIGHUP);
        kill(program, SIGALRM);  // as when its patience with a stuck run is over
        EXPECT_TRUE(comes_true([] { return fs::is_empty("tmp"); }));
        close(list);
    };
    const std::string program = test::built_file("bin/unshimmer");
    const test::Outcome outcome =
        test::run_command({"/usr/bin/env", "TMPDIR=tmp", program, "verify", "probes.csv", "ada.png"}, hang_up);
    EXPECT_EQ(outcome.status, 130);
}

}  // namespace
}  // namespace unshimmer
