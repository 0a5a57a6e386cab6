// `unshimmer train`, from a folder to weights that the other commands take. The networks are tiny.

#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "lib/network/builder/onnx.hpp"
#include "lib/train/checkpoint.hpp"
#include "tests/cli/outcome.hpp"
#include "tests/lib/measure/made_weights.hpp"
#include "tests/lib/pairs/photographs.hpp"
#include "tests/support/files.hpp"

namespace unshimmer::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;
using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

const Words tiny{"--set", "layout=tiny", "--batch", "2", "--device", "cpu", "--json"};
const Words small_faces{"--aligned", "--size", "32"};
const Words no_loss_networks{"--set", "perceptual=0", "--set", "identity=0"};
const Words small_lttgan = small_faces + no_loss_networks + Words{"--set", "adversarial=0"};

class TrainCommand : public testing::Test {
protected:
    Words command(const std::string& network, const Words& more, const std::string& name = "out") const {
        return Words{"train", network, input, "-o", weights(name)} + tiny + more;
    }
    std::string weights(const std::string& name = "out") const { return folder / (name + ".safetensors"); }

    TemporaryFolder folder;
    std::string input = folder / "faces";
};

/// Those that need libtorch.
class Training : public TrainCommand {
protected:
    void SetUp() override {
        if (!exists(built_file("lib/libunshimmer_torch.so"))) GTEST_SKIP() << "this build has no libtorch";
    }

    static json result_of(const Words& words) {
        const Outcome outcome = run_program(words);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return json::parse(outcome.out, nullptr, false);
    }

    /// What `restore` makes of the first picture.
    std::string restored(const Words& more) const {
        const fs::path output = folder / "restored.png";
        const Words words{"restore", input + "/0.png", "-o", output, "--aligned", "--plain", "--overwrite", "--json"};
        EXPECT_EQ(result_of(words + more)["faces"], 1);
        return read_file(output);
    }
};

TEST_F(Training, AFilterLearnsFromAnyPhotographsResumesExactlyAndSharpens) {
    write_crops(input, 12, 128);
    const Words small{"--size", "32",    "--takes",          "6",     "--reuse",         "4", "--rate",
                      "3e-3",   "--set", "network.warmup=1", "--set", "network.anneal=0"};
    const json whole = result_of(command("filter", small + Words{"--steps", "60"}, "whole"));
    EXPECT_GT(whole["scores"]["psnr"], whole["scores"]["raw_psnr"]);
    result_of(command("filter", small + Words{"--steps", "30"}));
    result_of(command("filter", small + Words{"--steps", "60", "--resume"}));
    EXPECT_TRUE(read_file(weights()) == read_file(weights("whole")));

    const auto still_by = [&](const std::string& filter) {
        result_of({"steady", source_file("share/demo/clip.mp4"), "--end", "3", "--stills", folder / "stills",
                   "--filter", filter, "--overwrite", "--json"});
        return read_file(folder / "stills/clip.mp4-still.png");
    };
    EXPECT_FALSE(still_by(weights()) == still_by("filter"));
}

TEST_F(Training, ARecogniserLearnsFromAnyTeacherAndResumesExactly) {
    write_crops(input, 12, 128);
    const network::Term x = network::input("x", {1, 3, 32, 32});
    const network::Term cells = average_pool(x, 4, 4) + average_pool(x, 4, 4);
    const std::string teacher =
        folder.write("teacher.onnx", network::OnnxModel({{x}, {{"y", reshape(cells, {1, 192})}}}, {}).bytes());
    const auto trained = [&](const std::string& name, const std::string& steps) {
        Words words{"train",   "recogniser", input,     "-o", weights(name), "--aligned", "--teacher", teacher,
                    "--steps", steps,        "--batch", "4",  "--device",    "cpu",       "--resume",  "--json"};
        for (const char* setting : {"vary=0", "new_identities=0", "degradation=mild", "network.survey=1",
                                    "network.warmup=0", "network.anneal=0", "network.hints=0"})
            words = words + Words{"--set", setting};
        return result_of(words);
    };
    trained("whole", "4");
    trained("parts", "2");
    trained("parts", "4");
    EXPECT_TRUE(read_file(weights("whole")) == read_file(weights("parts")));
    EXPECT_LT(trained("whole", "30").at("losses").at("descriptor"), 0.7) << "a head of zeros has 1";
    const std::string picture = input + "/0.png";
    EXPECT_NEAR(result_of({"verify", picture, picture, "--recogniser", weights("whole"), "--json"})["score"], 1, 1e-4);
}

TEST_F(Training, TwoDozenPhotographsGiveWeightsThatRestoreTakes) {
    write_photographs(input, 24);
    json result = result_of(
        command("lttgan", Words{"--size", "32", "--steps", "3", "--set", "perceptual=0", "--set", "adversarial=0"}));
    EXPECT_EQ(result["steps"], 3);
    EXPECT_EQ(result["trained_on"], 20);
    EXPECT_EQ(result["held_out"], 4);
    EXPECT_GT(result["losses"]["identity"].get<double>(), 0);
    EXPECT_GT(result["scores"]["psnr"].get<double>(), 10);
    for (const char* beside : {"out.checkpoint", "out.csv", "out.png"}) EXPECT_TRUE(exists(folder / beside)) << beside;
    EXPECT_NE(restored({"--model", weights()}), restored({}));
}

TEST_F(Training, AKilledRunResumesToTheSameWeightsOnAnyNumberOfThreads) {
    write_crops(input, 7, 40);
    const auto run = [&](const std::string& name, const std::string& threads) {
        return command("lttgan",
                       small_lttgan + Words{"--steps", "60", "--resume", "--threads", threads, "--set",
                                            "network.threads=1", "--set", "network.review_steps=4"},
                       name);
    };
    const Outcome killed = run_program(run("broken", "2"), [&](int process) {
        for (int wait = 0; wait < 30'000 && !exists(train::checkpoint_path(weights("broken"))); ++wait)
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        kill(process, SIGKILL);
    });
    ASSERT_EQ(killed.status, -SIGKILL) << killed.err;
    ASSERT_LT(train::read_progress(weights("broken")).value_or(train::Progress{60}).step, 60);

    EXPECT_EQ(result_of(run("broken", "3"))["steps"], 60);
    EXPECT_EQ(result_of(run("whole", "1"))["steps"], 60);
    EXPECT_TRUE(read_file(weights("broken")) == read_file(weights("whole")));
}

TEST_F(Training, ADenoiserGoesThroughItsStagesAndThenRestores) {
    write_crops(input, 6, 32);
    json result = result_of(command("atddpm", small_faces + no_loss_networks + Words{"--steps", "5", "--progressive"}));
    EXPECT_TRUE(result["losses"].contains("distillation")) << result;
    EXPECT_FALSE(restored({"--method", "diffusion", "--model", weights()}).empty());
}

TEST_F(Training, TheShippedDetectorIsFineTunedInItsTimeAndStillFindsFaces) {
    write_photographs(input, 6);
    json result = result_of({"train", "detector", input, "-o", weights(), "--model", "detector", "--batch", "2",
                             "--minutes", "0.002", "--json"});
    EXPECT_GE(result["training_seconds"].get<double>(), 0.12);
    EXPECT_EQ(result_of({"restore", input + "/0.png", "-o", folder / "seen.png", "--method", "none", "--detector",
                         weights(), "--json"})["faces"],
              1);
}

TEST_F(Training, EachAblationRunsAndEndsInOtherWeights) {
    write_crops(input, 6, 32);
    result_of(command("prior", small_faces + Words{"--steps", "1"}, "prior"));
    const std::string vgg = folder.write("vgg.safetensors", to_safetensors(narrow_vgg(), network::Storage::fp32));
    std::set<std::string> results;
    for (const auto& entry : fs::directory_iterator(source_file("share/graphs/ablations"))) {
        const std::string arm = entry.path().stem();
        SCOPED_TRACE(arm);
        const bool is_denoiser = arm == "direct" || arm == "progressive";
        Words more = small_faces + Words{"--graph", entry.path(), "--steps", "3", "--set", "vgg=" + vgg};
        // The critic needs the real VGG.
        if (!is_denoiser && arm != "frozen-prior") more = more + Words{"--set", "adversarial=0"};
        if (arm == "frozen-prior") more = more + Words{"--prior", weights("prior")};
        EXPECT_EQ(result_of(command(is_denoiser ? "atddpm" : "lttgan", more, arm))["steps"], 3);
        EXPECT_TRUE(results.insert(read_file(weights(arm))).second);
    }
    EXPECT_EQ(results.size(), 10);
}

TEST_F(Training, ADamagedPictureIsNamedAndAFinishedRunIsNotReplaced) {
    write_crops(input, 3, 32);
    folder.write("faces/cut.jpg", "");
    const Words words = command("prior", small_faces + Words{"--steps", "1"});
    EXPECT_THAT(run_program(words), exits_with(1, "cut.jpg: the file is empty; it is passed over"));
    const std::string made = read_file(weights());

    EXPECT_THAT(run_program(words), exits_with(2, "resume", "overwrite"));
    EXPECT_TRUE(read_file(weights()) == made);
}

TEST_F(Training, ASheetInTheFolderIsNotLearnedFromAndNeverReplacesAPicture) {
    write_crops(input, 3, 32);
    const Words more = small_faces + Words{"--steps", "1", "--overwrite"};
    for (int run = 0; run < 2; ++run) EXPECT_EQ(result_of(command("prior", more, "faces/out"))["trained_on"], 3);
    EXPECT_THAT(run_program(command("prior", more, "faces/0")), exits_with(2, "0.png: is an input"));
}

TEST_F(Training, AReportReplays) {
    write_crops(input, 3, 32);
    result_of(command("prior", small_faces + Words{"--steps", "8", "--report", folder / "run.json"}));
    const Outcome outcome = run_program({"replay", folder / "run.json"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("identical"));
}

TEST_F(Training, AFolderWithNoFaceWritesNothing) {
    write_crops(input, 2, 16);
    EXPECT_THAT(run_program(command("prior", small_faces + Words{"--steps", "1"})),
                exits_with(1, "there is no face to train on; faces too small"));
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST_F(TrainCommand, AWrongCommandOrAnEmptyFolderIsRefusedWithTheCause) {
    fs::create_directory(input);
    for (const auto& [words, cause] : std::vector<std::pair<Words, std::string>>{
             {command("ltgan", {}), "lttgan"},
             {command("prior", {"--steps", "1", "--minutes", "1"}), "--steps or --minutes"},
             {command("atddpm", {"--forks", "2"}), "--forks would have no effect: train-atddpm.json"},
             {command("lttgan", {"--degradation", "fog"}), "turbulence"},
             {command("prior", {"--aligned"}), "there is no picture"},
             {command("detector", {}), "there is no faces.json"}}) {
        EXPECT_THAT(run_program(words), exits_with(2, cause));
    }
    EXPECT_FALSE(fs::exists(weights()));
}

TEST_F(TrainCommand, NeverReplacesItsListOfPicturesOrTheWeightsThatItBuildsOn) {
    write_crops(input, 1, 32);
    const Words more = small_lttgan + Words{"--steps", "1", "--overwrite"};
    const std::string list = folder.write("list.csv", "faces/0.png,ada\n");
    fs::copy_file(source_file("share/models/detector.safetensors"), weights());
    for (const auto& [words, file] : std::vector<std::pair<Words, std::string>>{
             {Words{"train", "lttgan", list, "-o", weights("list")} + tiny + more, list},
             {command("lttgan", more + Words{"--start", weights()}), weights()},
             {command("lttgan", more + Words{"--prior", weights()}), weights()}}) {
        const std::string before = read_file(file);
        EXPECT_THAT(run_program(words), exits_with(2, file + ": is an input"));
        EXPECT_TRUE(read_file(file) == before);
    }
}

TEST_F(TrainCommand, ABuildWithoutLibtorchSaysSo) {
    write_crops(input, 1, 32);
    // The plugin looks for libtorch's part beside the folder that it is in.
    fs::create_directories(folder / "lib/unshimmer");
    fs::copy_file(plugin_file("train"), folder / "lib/unshimmer/train.so");
    EXPECT_THAT(run_program(command("prior", small_faces + Words{"--plugins", folder / "lib/unshimmer"})),
                exits_with(2, "this build cannot train", "libtorch"));
}

}  // namespace
}  // namespace unshimmer::test
