// Each fault of a third party's plugin names the plugin's file, and stops nothing unrelated.

#include <gmock/gmock.h>

#include "tests/cli/outcome.hpp"
#include "tests/support/files.hpp"

namespace unshimmer {
namespace {

namespace fs = std::filesystem;
using test::exits_with;
using testing::AllOf;
using testing::HasSubstr;

class FaultyPlugins : public testing::Test {
protected:
    /// Copies a test plugin to where the program will look, and gives its path.
    std::string place(const std::string& plugin, const std::string& name) const {
        fs::copy(test::built_file("test-plugins/" + plugin + ".so"), folder / name);
        return folder / name;
    }

    /// Restores a.png and b.png with a method that is one node.
    test::Outcome restore_with(const std::string& node) const {
        fs::create_directory(folder / "in");
        for (const char* name : {"in/a.png", "in/b.png"})
            fs::copy(test::source_file("share/demo/portrait.png"), folder / name);
        const auto method =
            folder.write("method.json", R"({"version": 1, "inputs": ["faces"], "outputs": {"faces": "n"},
            "nodes": {"n": {"inputs": {"faces": "faces"}, "type": ")" +
                                            node + "\"}}}");
        return test::run_program({"restore", folder / "in", "-o", folder / "out", "--aligned", "--method", method,
                                  "--plugins", folder.path()});
    }

    const test::TemporaryFolder folder;
};

TEST_F(FaultyPlugins, AWrongVersionALostLibraryAndADuplicateAreOnlyWarnings) {
    const std::string first = place("throwing", "first.so"), second = place("throwing", "second.so");
    const std::string old = place("other_version", "old.so"), lost = place("lost_library", "lost.so");
    const test::Outcome outcome = test::run_program({"nodes", "--plugins", folder.path()});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("throw-on-clip"), HasSubstr("detect")));
    EXPECT_THAT(outcome.err, HasSubstr(old + ": cannot load this plugin: it is built for version 99"));
    EXPECT_THAT(outcome.err, HasSubstr(lost + ": cannot load this plugin: liblost.so"));
    EXPECT_THAT(outcome.err, HasSubstr(second + ": its node `throw-on-clip` is not used, because " + first));
}

TEST_F(FaultyPlugins, ANodeThatThrowsFailsOnlyItsClip) {
    const std::string plugin = place("throwing", "mine.so");
    EXPECT_THAT(restore_with("throw-on-clip"), exits_with(1, "a.png: " + plugin + ": not this clip"));
    EXPECT_FALSE(fs::exists(folder / "out/a.png"));
    EXPECT_TRUE(fs::exists(folder / "out/b.png"));
}

TEST_F(FaultyPlugins, ANodeThatThrowsOnAFaceFailsOnlyThatFace) {
    const std::string plugin = place("throwing", "mine.so");
    EXPECT_THAT(restore_with("throw-on-face"), exits_with(0, plugin + ": a face failed: not this face"));
    EXPECT_TRUE(fs::exists(folder / "out/a.png"));
}

TEST_F(FaultyPlugins, ANodeThatThrowsInItsSetUpRefusesTheRun) {
    const std::string plugin = place("throwing", "mine.so");
    EXPECT_THAT(restore_with("throw-in-setup"), exits_with(2, plugin + ": not today"));
    EXPECT_FALSE(fs::exists(folder / "out"));
}

}  // namespace
}  // namespace unshimmer
