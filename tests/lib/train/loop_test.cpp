#include "lib/train/loop.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "lib/train/recipe.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::train {
namespace {

using test::error_of;
using testing::AllOf;
using testing::HasSubstr;

/// Its one weight counts the steps, and its loss is whatever the test says.
struct Scripted : Trainer {
    explicit Scripted(const double& next_loss) : loss(next_loss) {}

    void step(const Batch&, const Step&) override { weight += growth; }
    Figures take_losses() override { return {{"loss", loss}}; }
    Review review(std::span<const Batch> held_out) override {
        return {{{"batches", held_out.size()}}, cv::Mat(2, 2, CV_8UC3, cv::Scalar(1, 2, 3))};
    }
    network::Weights state() const override { return {"", {{"weight", network::Tensor({1}, weight)}}}; }
    void restore(const network::Weights& state) override { weight = state.at("weight").values()[0]; }
    network::Weights result() const override { return state(); }
    std::string hardware() const override { return "none"; }

    const double& loss;
    float weight = 0, growth = 1;
};

struct TrainingLoops : testing::Test {
    TrainingLoop begin() {
        return {options, [&] {
                    auto made = std::make_unique<Scripted>(loss);
                    trainer = made.get();
                    return made;
                }};
    }

    static void go_to(TrainingLoop& loop, int last) {
        for (std::int64_t step = loop.progress().step + 1; step <= last; ++step) {
            loop.step({}, {step, 10.0 * step}, step / 1000.0, 0);
        }
    }

    float saved_weight() const { return network::read_safetensors(output).at("weight").values()[0]; }

    test::TemporaryFolder folder;
    std::filesystem::path output = folder / "net.safetensors";
    TrainingLoop::Options options{.network = "lttgan", .output = output, .schedule = {1, 0, 0}, .review_steps = 30};
    double loss = 2;
    Scripted* trainer = nullptr;
};

TEST(Schedule, RisesHoldsAndFallsToTwoPercent) {
    const Schedule schedule{.peak = 2, .warmup_steps = 100, .anneal_share = 0.5};
    EXPECT_DOUBLE_EQ(schedule.rate(25, 0.01), 0.5);
    EXPECT_DOUBLE_EQ(schedule.rate(400, 0.4), 2);
    EXPECT_DOUBLE_EQ(schedule.rate(750, 0.75), 1.04);
    EXPECT_DOUBLE_EQ(schedule.rate(1000, 1), 0.04);
}

TEST(LoadTrainer, SaysThatABuildWithoutLibtorchCannotTrain) {
    const test::TemporaryFolder folder;
    EXPECT_THAT(error_of([&] { load_trainer(folder.path(), {}, DetectorRecipe{}); }),
                AllOf(HasSubstr("this build cannot train"), HasSubstr("build with libtorch")));
}

TEST_F(TrainingLoops, WriteWeightsATableAndASheet) {
    TrainingLoop loop = begin();
    loop.hold_out({});
    go_to(loop, 40);
    EXPECT_EQ(saved_weight(), 30);
    loop.end(true);
    EXPECT_EQ(saved_weight(), 40);
    EXPECT_EQ(test::read_file(folder / "net.csv"),
              "step,rate,seconds,loss,held_out_batches\n1,1,10,2,\n25,1,250,2,\n30,1,300,2,1\n40,1,400,2,1\n");
    EXPECT_THAT(test::read_file(folder / "net.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(TrainingLoops, ReviewByTheClock) {
    options.review_steps = 0;
    TrainingLoop loop = begin();
    go_to(loop, 30);
    EXPECT_EQ(read_progress(output)->seconds, 240);
}

TEST_F(TrainingLoops, AStopKeepsItsLastStep) {
    TrainingLoop first = begin();
    go_to(first, 7);
    first.end(false);
    options.resume = true;
    EXPECT_EQ(begin().progress().step, 7);
    EXPECT_EQ(read_progress(output)->seconds, 70);
}

TEST_F(TrainingLoops, AfterAKillTheTableGoesOnFromTheCheckpoint) {
    TrainingLoop killed = begin();
    go_to(killed, 55);
    options.resume = true;
    loss = 1;
    TrainingLoop resumed = begin();
    EXPECT_THAT(error_of([&] { resumed.step({}, {1, 0}, 0, 0); }), HasSubstr("step 1 came where step 31 was due"));
    go_to(resumed, 50);
    resumed.end(true);
    EXPECT_EQ(saved_weight(), 50);
    EXPECT_THAT(test::read_file(folder / "net.csv"), testing::EndsWith("30,1,300,2,0\n31,1,310,1,\n50,1,500,1,0\n"));
}

TEST_F(TrainingLoops, DivergenceNamesTheLossAndKeepsTheLastGoodCheckpoint) {
    options.overwrite = true;
    for (const double bad : {std::nan(""), 1e5}) {
        loss = 2;
        TrainingLoop loop = begin();
        go_to(loop, 35);
        loss = bad;
        EXPECT_THAT(error_of([&] { go_to(loop, 100); }),
                    AllOf(HasSubstr("diverged by step 50: its losses are loss "), HasSubstr("still holds step 30")));
        loop.end(false);
        EXPECT_EQ(read_progress(output)->step, 30);
        EXPECT_EQ(saved_weight(), 30);
    }
}

TEST_F(TrainingLoops, WeightsThatTheResultCannotHoldAreNeverSaved) {
    TrainingLoop loop = begin();
    trainer->growth = 1e4;
    EXPECT_THAT(error_of([&] { go_to(loop, 30); }), HasSubstr("`weight` has grown out of range; nothing was saved"));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST_F(TrainingLoops, ReplaceNoFileUnlessAsked) {
    for (const char* name : {"net.safetensors", "net.csv", "net.png", "net.checkpoint"}) {
        const auto path = folder.write(name, "mine");
        for (const bool resume : {false, true}) {
            options.resume = resume;
            EXPECT_THAT(error_of([&] { begin(); }), HasSubstr(name));
        }
        EXPECT_EQ(test::read_file(path), "mine");
        std::filesystem::remove(path);
    }
}

TEST_F(TrainingLoops, RefuseTheCheckpointOfAnotherNetworkOrALaterRelease) {
    options.resume = true;
    write_checkpoint(output, {"detector", {5, 1}, {}});
    EXPECT_THAT(error_of([&] { begin(); }), HasSubstr("is from training `detector`, not `lttgan`"));

    network::Weights later = network::read_safetensors(checkpoint_path(output));
    later.metadata["version"] = "2";
    folder.write("net.checkpoint", to_safetensors(later, network::Storage::fp32));
    EXPECT_THAT(error_of([&] { begin(); }), HasSubstr("version 2, and this release reads version 1"));
}

}  // namespace
}  // namespace unshimmer::train
