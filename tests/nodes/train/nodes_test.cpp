#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>
#include <set>
#include <unshimmer/opencv.hpp>

#include "lib/network/models/untrained.hpp"
#include "lib/network/store/catalogue.hpp"
#include "lib/train/checkpoint.hpp"
#include "plugins/harness.hpp"
#include "tests/lib/measure/made_weights.hpp"
#include "tests/lib/train/made_onnx.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::train {
namespace {

using test::error_of;
using testing::AllOf;
using testing::HasSubstr;
using Params = std::initializer_list<Field>;

constexpr int side = 32;

/// Four discs of different colours and places, each with a blurred and faded copy, and with a detector's targets.
Value samples() {
    std::vector<Value> all;
    for (int i = 0; i < 4; ++i) {
        const cv::Point cell(1 + i % 2, 1 + i / 2);
        cv::Mat clean(side, side, CV_8UC3, cv::Scalar(30, 40 + 10 * i, 90)), crop;
        cv::circle(clean, cell * 8 + cv::Point(4, 4), 8, cv::Scalar(230, 200 - 30 * i, 120), cv::FILLED);
        cv::GaussianBlur(clean * 0.7, crop, {}, 2);
        cv::Mat_<float> targets(16 + 4 + 1, 17, 0.0F);
        targets.row(cell.y * 4 + cell.x) = 0.5F;
        targets.row(cell.y * 4 + cell.x).colRange(14, 17) = 1.0F;
        all.push_back(
            Value::record({{"clean", clean}, {"crop", crop}, {"image", clean}, {"targets", cv::Mat(targets)}}));
    }
    return Value::list(all);
}

Value tick(const std::string& network, int index, int steps) {
    const Value step =
        Value::record({{"index", index}, {"used", 1.0 * index / steps}, {"seconds", index}, {"held_out", index == 0}});
    return Value::record({{"step", step}, {network == "detector" ? "scenes" : "faces", samples()}});
}

struct Training : testing::Test {
    /// Takes the steps after `first` up to `last`, of a budget of `steps`. What it learns from is also held out.
    Value train(const std::string& network, const Value& params, int steps, int first = 0, int last = 0) const {
        Value all = Value::record({{"output", output.string()},
                                   {"layout", "tiny"},
                                   {"threads", 1},
                                   {"warmup", 5},
                                   {"quiet", true},
                                   {"device", "cpu"}});
        if (network != "detector") all = all.with("size", side);
        plugins::Harness sink(test::plugin_file("train"), "train-" + network, all.with(params.fields()).fields());
        std::vector<Value> ticks{tick(network, 0, steps)};
        for (int index = first + 1; index <= (last > 0 ? last : steps); ++index)
            ticks.push_back(tick(network, index, steps));
        sink.run_clip(ticks, Value::record({{"name", "clip"}}), last > 0 ? Ending::stopped : Ending::complete);
        return sink.finish();
    }

    void expect_exact_resumption(const std::string& network, const Value& params, int steps, int stop) const {
        train(network, params.with("overwrite", true), steps);
        const std::string weights = test::read_file(output), state = test::read_file(checkpoint_path(output));
        train(network, params.with("overwrite", true), steps, 0, stop);
        ASSERT_FALSE(test::read_file(output) == weights);
        train(network, params.with("resume", true), steps, stop);
        EXPECT_TRUE(test::read_file(output) == weights);
        EXPECT_TRUE(test::read_file(checkpoint_path(output)) == state);
    }

    std::string prior() const {
        const std::string path = folder / "prior.safetensors";
        train("prior", Value::record({{"output", path}}), 2);
        return path;
    }

    test::TemporaryFolder folder;
    std::filesystem::path output = folder / "net.safetensors";
    Value plain = Value::record({{"perceptual", 0}, {"identity", 0}});
    Value with_losses = Value::record(
        {{"vgg", folder.write("vgg.safetensors", to_safetensors(test::narrow_vgg(), network::Storage::fp32)).string()},
         {"recogniser", folder.write("recogniser.onnx", test::made_recogniser()).string()}});
};

TEST_F(Training, LttGanOverfitsWithTheWholeRecipe) {
    const Value scores = train("lttgan", with_losses.with("rate", 0.004), 100)["scores"];
    EXPECT_GT(scores.get<double>("psnr"), scores.get<double>("raw_psnr") + 7);
    EXPECT_EQ(network::LttGanLayout::of(network::read_safetensors(output)).max_forks, 2);
}

TEST_F(Training, TheDenoiserOverfits) {
    const Value scores = train("atddpm", plain.with("rate", 0.006), 150)["scores"];
    EXPECT_GT(scores.get<double>("psnr"), scores.get<double>("raw_psnr") + 6);
}

TEST_F(Training, TheDetectorOverfits) {
    const Value params = Value::record({{"rate", 0.015}, {"overwrite", true}});
    const Value before = train("detector", params, 1)["scores"], after = train("detector", params, 80)["scores"];
    for (const char* loss : {"score", "box", "landmarks"}) {
        EXPECT_LT(after.get<double>(loss), 0.1 * before.get<double>(loss)) << loss;
    }
}

TEST_F(Training, ThePriorLearnsToDrawItsPictures) {
    const auto error = [&](int steps) {
        train("prior", Value::record({{"rate", 0.002}, {"r1", 1}, {"augment", 0}, {"overwrite", true}}), steps);
        const network::Weights weights = network::read_safetensors(output);
        const network::Graph graph = prior_graph(network::PriorLayout::of(weights), 16);
        const network::Tensor noise(graph.inputs[0].shape());
        cv::RNG(1).fill(noise.row(), cv::RNG::NORMAL, 0, 1);
        const network::Tensor made = network::Network(graph, weights, network::Backend::opencv).run({noise})[0];
        double total = 0;
        for (int i = 0; i < 16; ++i) {
            double least = INFINITY;
            for (const Value& sample : samples().items()) {
                least = std::min(least,
                                 cv::norm(cv::Mat3b(to_picture(made, i) * 255), sample.image("clean"), cv::NORM_L2SQR));
            }
            total += least;
        }
        return total;
    };
    EXPECT_LT(error(300), 0.5 * error(1));
}

TEST_F(Training, AResumedPriorEqualsAnUnbrokenOne) { expect_exact_resumption("prior", {}, 18, 7); }

TEST_F(Training, APriorsCriticOnFeaturesLearnsMovesTheGeneratorAndResumes) {
    const std::string resnet =
        folder.write("resnet.safetensors", to_safetensors(test::narrow_resnet(), network::Storage::fp32));
    const Value without = Value::record({{"overwrite", true}, {"augment", 0}}), with = without.with("features", resnet);
    EXPECT_FALSE(train("prior", without, 1)["losses"].has("critic"));
    const network::Weights alone = network::read_safetensors(output);
    const auto first = train("prior", with, 1)["losses"].get<double>("critic");
    EXPECT_GT(cv::norm(alone.at("generator.constant").row(),
                       network::read_safetensors(output).at("generator.constant").row()),
              0);
    const Value still_generator = with.with("rate", 0);  // the critic has a rate of its own
    EXPECT_LT(train("prior", still_generator, 50)["losses"].get<double>("critic"), 0.7 * first);
    expect_exact_resumption("prior", Value::record({{"features", resnet}}), 6, 3);
}

TEST_F(Training, AResumedDetectorEqualsAnUnbrokenOne) { expect_exact_resumption("detector", {}, 6, 3); }

TEST_F(Training, AResumedLttGanEqualsAnUnbrokenOne) {
    expect_exact_resumption("lttgan", with_losses, 5, 2);
    expect_exact_resumption("lttgan", with_losses.with({{"prior", prior()}, {"preset", "paper"}}), 4, 2);
}

TEST_F(Training, AResumedDenoiserEqualsAnUnbrokenOneInEveryStage) {
    for (const int stop : {1, 2, 4}) expect_exact_resumption("atddpm", with_losses.with("progressive", true), 5, stop);
}

TEST_F(Training, OnAPriorTheGeneratorStaysAsItIs) {
    const network::Weights drawing = network::read_safetensors(prior());
    const Value losses =
        train("lttgan", with_losses.with({{"prior", drawing.source}, {"preset", "paper"}}), 3)["losses"];
    EXPECT_TRUE(losses.has("discriminator") && losses.has("adversarial"));
    EXPECT_FALSE(losses.has("critic") || losses.has("pixel"));
    const network::Weights generator = network::read_safetensors(output, "generator.");
    ASSERT_FALSE(generator.tensors.empty());
    for (const auto& [name, tensor] : generator.tensors)
        EXPECT_EQ(cv::norm(tensor.row(), drawing.at(name).row()), 0) << name;
}

TEST_F(Training, TheLpipsPresetBringsItsCriticInLater) {
    const Value params =
        with_losses.with({{"preset", "lpips"}, {"lpips_model", with_losses["vgg"]}, {"overwrite", true}});
    const Value early = train("lttgan", params, 10, 0, 3)["losses"];
    EXPECT_GT(early.get<double>("lpips"), 0);
    EXPECT_FALSE(early.has("critic") || early.has("perceptual"));
    EXPECT_TRUE(train("lttgan", params, 10, 0, 4)["losses"].has("critic"));
}

TEST_F(Training, EachDistanceIsALossOfItsOwn) {
    std::set<double> losses;
    for (const Params choice :
         {Params{{"distance", "l2"}}, {{"distance", "contextual"}}, {{"tile", 4}}, {{"tile", 8}, {"forks", 0}}}) {
        losses.insert(
            train("lttgan", with_losses.with(choice).with("overwrite", true), 1)["losses"].get<double>("contextual"));
    }
    EXPECT_EQ(losses.size(), 4);
}

TEST_F(Training, OnlyTheLastStageSeesTheCropAndIsDistilled) {
    const Value params = plain.with({{"progressive", true}, {"overwrite", true}});
    const auto losses_at = [&](const Value& with, int step) { return train("atddpm", with, 10, 0, step)["losses"]; };
    EXPECT_FALSE(losses_at(params, 4).has("distillation"));
    EXPECT_GT(losses_at(params, 5).get<double>("distillation"), 0);
    // A new network gives its condition back, and zeros are further from the clean picture than the crop is.
    EXPECT_GT(losses_at(params, 1).get<double>("denoising"),
              losses_at(params.with("progressive", false), 1).get<double>("denoising"));
}

TEST_F(Training, FineTuningStartsFromTheShippedWeights) {
    train("detector", Value::record({{"start", "detector"}, {"rate", 1e-4}}), 1);
    const network::Weights shipped = network::read_safetensors(network::find_model("detector"));
    const network::Weights tuned = network::read_safetensors(output);
    double moved = 0;
    for (const auto& [name, tensor] : shipped.tensors) {
        moved = std::max(moved, cv::norm(tensor.row(), tuned.at(name).row(), cv::NORM_INF));
    }
    EXPECT_THAT(moved, AllOf(testing::Gt(0), testing::Lt(1e-3)));
}

// Never make this checkpoint again: it stands for those that users hold.
TEST_F(Training, GoesOnFromACheckpointOfVersion1) {
    const network::Graph graph = detector_graph(network::DetectorLayout{2, {2, 2, 2}, {0, 0, 0}}, {1, 3, side, side});
    const auto start =
        folder.write("start.safetensors", to_safetensors(initial_weights(graph, 0), network::Storage::fp32));
    std::filesystem::copy(test::source_file("tests/lib/train/version-1.checkpoint"), checkpoint_path(output));
    const Value result = train("detector", Value::record({{"start", start.string()}, {"resume", true}}), 201, 200);
    EXPECT_EQ(result.get<int>("steps"), 201);
    EXPECT_LT(result["scores"].get<double>("landmarks"), 1);  // 13 at the start
}

TEST_F(Training, ADivergingLossStopsAndKeepsTheCheckpoint) {
    train("detector", {}, 100, 0, 3);
    const std::string kept = test::read_file(checkpoint_path(output));
    EXPECT_THAT(error_of([&] { train("detector", Value::record({{"resume", true}, {"rate", 100}}), 100, 3); }),
                AllOf(HasSubstr("diverged by step 25"), HasSubstr("still holds step 3")));
    EXPECT_TRUE(test::read_file(checkpoint_path(output)) == kept);
}

TEST_F(Training, ACheckpointOfTheWrongShapeIsRefusedAndKept) {
    train("lttgan", plain, 2, 0, 1);
    const std::string kept = test::read_file(checkpoint_path(output));
    const auto resumed_with = [&](Params params) {
        return error_of([&] { train("lttgan", plain.with(params).with("resume", true), 2, 1); });
    };
    EXPECT_THAT(resumed_with({{"size", 64}}), AllOf(HasSubstr("net.checkpoint: tensor `"), HasSubstr("was expected")));
    EXPECT_THAT(resumed_with({{"forks", 1}}),
                HasSubstr("has a tensor `average/fork.1.bias`, and this training has none"));
    EXPECT_TRUE(test::read_file(checkpoint_path(output)) == kept);
}

TEST_F(Training, WhatCannotBeDoneIsRefusedBeforeAnyStep) {
    const auto refusal = [&](Params params) { return error_of([&] { train("lttgan", with_losses.with(params), 1); }); };
    EXPECT_THAT(refusal({{"vgg", "none.safetensors"}}), HasSubstr("without it, with --set perceptual=0"));
    EXPECT_THAT(refusal({{"recogniser", "none.onnx"}}), HasSubstr("without it, with --set identity=0"));
    EXPECT_THAT(refusal({{"start", "lttgan"}}), HasSubstr("is for pictures of 128 px, and `size` is 32"));
    EXPECT_THAT(refusal({{"start", "detector"}}), HasSubstr("the weights of LTT-GAN were expected"));
    EXPECT_THAT(refusal({{"prior", "lttgan"}}), HasSubstr("the weights of a prior were expected"));
    EXPECT_THAT(refusal({{"size", 48}}), HasSubstr("size: 48 is not"));
    EXPECT_THAT(refusal({{"tile", 5}}), HasSubstr("tile: 5 px"));
    EXPECT_THAT(refusal({{"device", "cuda:99"}}), HasSubstr("there is no `cuda:99`"));
    EXPECT_THAT(refusal({{"device", "gpu"}}), HasSubstr("is not auto, cpu, cuda or cuda:N"));
    EXPECT_THAT(refusal({{"size", 64}}), HasSubstr("a picture is 32 x 32 px, and `size` is 64"));
    EXPECT_FALSE(exists(output));
}

}  // namespace
}  // namespace unshimmer::train
