#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>

#include "lib/network/builder/onnx.hpp"
#include "tests/cli/outcome.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/files.hpp"

namespace unshimmer {
namespace {

using test::exits_with;
using test::run_program;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class ModelCommand : public testing::Test {
protected:
    test::TemporaryFolder models, folder;
    const test::ScopedVariable where{"UNSHIMMER_MODELS", models.path()};
    const std::string onnx = folder / "out.onnx";
};

TEST_F(ModelCommand, ListsWhichModelsAreHereAndOnWhatTerms) {
    models.write("niqe.safetensors", "");
    EXPECT_THAT(run_program({"model", "list"}).out,
                AllOf(ContainsRegex("lttgan +shipped[^\n]*non-commercial"), ContainsRegex("niqe +fetched"),
                      ContainsRegex("vgg16 +absent"), HasSubstr(models.path())));
    EXPECT_THAT(run_program({"model", "list", "--json"}).out, ContainsRegex(R"("state": ?"fetched")"));
}

TEST_F(ModelCommand, KeepsNothingOfAFetchWithTheWrongHash) {
    EXPECT_THAT(run_program({"model", "fetch", "vgg16", "--from", folder.write("wrong", "abc")}),
                exits_with(1, "wrong: its SHA-256 is ba7816bf", "nothing was kept"));
    EXPECT_TRUE(is_empty(models.path()));
}

TEST_F(ModelCommand, KeepsNothingOfAnInterruptedFetch) {
    const std::string pipe = folder / "pipe";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    const auto interrupt = [&](int program) {
        std::ofstream source(pipe);  // waits until the program is reading
        source << "the first bytes" << std::flush;
        kill(program, SIGINT);
    };
    EXPECT_THAT(run_program({"model", "fetch", "vgg16", "--from", pipe}, interrupt), exits_with(130, "interrupted"));
    EXPECT_TRUE(is_empty(models.path()));
}

TEST_F(ModelCommand, FetchesAModelAgainOnlyWhenAsked) {
    const std::string here = models.write("niqe.safetensors", "old"), absent = folder / "absent";
    EXPECT_THAT(run_program({"model", "fetch", "niqe", "--from", absent}), exits_with(0, "here already"));
    EXPECT_THAT(run_program({"model", "fetch", "niqe", "--from", absent, "--overwrite"}),
                exits_with(1, "cannot fetch"));
    EXPECT_EQ(test::read_file(here), "old");
}

TEST_F(ModelCommand, ExportsEachOfOurNetworks) {
    const auto signature = [&](std::vector<std::string> words) {
        words.insert(words.begin(), {"model", "export", "-o", onnx, "--overwrite"});
        EXPECT_EQ(run_program(words).status, 0);
        return network::OnnxModel(onnx).signature();
    };
    EXPECT_THAT(signature({"lttgan", "--forks", "2"}), HasSubstr("gives `output` (4 x 3 x 128 x 128)"));
    EXPECT_THAT(signature({"atddpm"}), HasSubstr("`sigma` (1 x 1)"));
    EXPECT_THAT(signature({"detector", "--size", "64"}), HasSubstr("`stride_32` (1 x 15 x 2 x 2)"));
    EXPECT_THAT(signature({"dlib"}), HasSubstr("`embedding` (1 x 128)"));
}

TEST_F(ModelCommand, NamesWhatIsWrongAndWritesNothing) {
    EXPECT_THAT(run_program({"model", "lits"}), exits_with(2, "lits", "list"));
    EXPECT_THAT(run_program({"model", "fetch"}), exits_with(2, "NAME is missing"));
    EXPECT_THAT(run_program({"model", "fetch", "vg16"}), exits_with(2, "vg16", "vgg16"));
    EXPECT_THAT(run_program({"model", "export", "lttgan"}), exits_with(2, "--output"));
    EXPECT_THAT(run_program({"model", "export", "atddpm", "-o", onnx, "--forks", "1"}), exits_with(2, "no --forks"));
    EXPECT_THAT(run_program({"model", "export", "detector", "-o", onnx, "--size", "100"}),
                exits_with(2, "multiple of 32"));
    EXPECT_TRUE(is_empty(folder.path()));

    folder.write("out.onnx", "mine");
    EXPECT_THAT(run_program({"model", "export", "lttgan", "-o", onnx}), exits_with(2, "--overwrite"));
    EXPECT_EQ(test::read_file(onnx), "mine");
}

}  // namespace
}  // namespace unshimmer
