#include <gmock/gmock.h>

#include <opencv2/core.hpp>
#include <unshimmer/opencv.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/network/builder/onnx.hpp"
#include "lib/network/store/catalogue.hpp"
#include "lib/restore/ensemble.hpp"
#include "plugins/harness.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::restore {
namespace {

using network::Term;
using plugins::Harness;
using test::rms;
using testing::AllOf;
using testing::HasSubstr;

Face restored_by(Harness& node, const Face& face) {
    return node.process({{"faces", Value::list({face})}})["faces"].at(0);
}

class RestoringNodes : public testing::Test {
protected:
    Face restored(const char* node, std::initializer_list<Field> params = {}, std::uint64_t seed = 0) const {
        Harness harness(plugin, node, params, seed);
        return restored_by(harness, face);
    }

    /// An ONNX restorer of 64 px.
    std::string model_of(const std::function<Term(const Term&)>& function) const {
        const Term x = network::input("input", {1, 3, 64, 64});
        return folder.write("model.onnx", network::OnnxModel({{x}, {{"output", function(x)}}}, {}).bytes());
    }

    const std::filesystem::path plugin = test::plugin_file("restore");
    const cv::Mat clean = test::portrait_crop(256);
    const cv::Mat degraded = test::with_noise(imaging::blurred(clean, 5), 0.03);
    const Face face = Value::record({{"crop", degraded}, {"raw", degraded}, {"generated", false}, {"track", 4}});
    test::TemporaryFolder folder;
};

TEST_F(RestoringNodes, BringACropCloserAndLabelIt) {
    for (const char* node : {"gan-invert", "diffusion-restore"}) {
        const Face result = restored(node);
        EXPECT_LT(rms(result.image("crop"), clean), 0.9 * rms(degraded, clean)) << node;
        EXPECT_LT(cv::norm(cv::mean(result.image("crop")) - cv::mean(degraded)), 0.004) << node;
        EXPECT_EQ(rms(result.image("raw"), degraded), 0);
        EXPECT_TRUE(result.get<bool>("generated"));
        EXPECT_EQ(result.image("spread").size(), clean.size());
        EXPECT_FALSE(result.has("branches"));
    }
}

TEST_F(RestoringNodes, GanGivesItsBranchesTheirMeanAndSpreadAndTheLatentCode) {
    const Face result = restored("gan-invert", {{"forks", 2}, {"branches", true}, {"plain", true}});
    const auto branches = result.get<Ensemble>("branches");
    ASSERT_EQ(branches.size(), 4);
    const cv::Mat mean = mean_of(branches), spread = result.image("spread");
    EXPECT_LT(rms(result.image("crop"), mean), 0.002);
    EXPECT_LT(rms(spread, spread_of(branches, mean)), 0.2 * cv::mean(spread)[0]);
    EXPECT_EQ(result.image("latent").size(), cv::Size(128, 4));
}

TEST_F(RestoringNodes, GanGivesTheSameCropWithoutItsSpread) {
    const Face quick = restored("gan-invert", {{"spread", false}, {"precision", "fp32"}});
    EXPECT_LT(rms(quick.image("crop"), restored("gan-invert", {{"precision", "fp32"}}).image("crop")), 1e-5);
    EXPECT_FALSE(quick.has("spread"));
}

TEST_F(RestoringNodes, AnEnlargedCropKeepsTheNetworksDetailAndItsPlace) {
    const cv::Mat small = imaging::resample(degraded, {128, 128});
    const Face given = face.with({{"crop", small}, {"raw", small}, {"transform", cv::Matx23d::eye()}});
    Harness kept(plugin, "gan-invert", {{"model", "lttgan-256"}});
    Harness enlarged(plugin, "gan-invert", {{"model", "lttgan-256"}, {"enlarge", true}});
    const Face result = restored_by(enlarged, given);
    for (const char* field : {"crop", "raw", "spread"}) ASSERT_EQ(result.image(field).size(), clean.size()) << field;

    const cv::Mat large = result.image("crop"), usual = restored_by(kept, given).image("crop");
    EXPECT_LT(rms(imaging::resample(large, usual.size()), usual), 0.001);
    EXPECT_GT(rms(large, imaging::resample(usual, large.size())), 0.002);
    EXPECT_EQ(result.get<cv::Matx23d>("transform"), cv::Matx23d(2, 0, 0.5, 0, 2, 0.5));
}

TEST_F(RestoringNodes, OneRestorationHasNoSpreadAndDropsAnEarlierOne) {
    Harness single(plugin, "gan-invert", {{"forks", 0}});
    EXPECT_FALSE(restored_by(single, face.with("spread", imaging::luma(clean))).has("spread"));
    EXPECT_EQ(single.note("model").get<std::string>("path"), network::find_model("lttgan"));
}

TEST_F(RestoringNodes, PicturesAndStillsGetTheLargerNetworkUnlessOneIsNamed) {
    const auto model_for = [](Harness&& node, const Face& given, const char* kind) {
        node.run_clip({Value::record({{"faces", Value::list({given})}})},
                      Value::record({{"name", "a"}, {"kind", kind}}));
        return std::filesystem::path(node.note("model").get<std::string>("path")).stem().string();
    };
    const Face still = face.with("still", true);
    const std::initializer_list<Field> quick{{"steps", 2}, {"samples", 1}};
    EXPECT_EQ(model_for({plugin, "gan-invert"}, face, "video"), "lttgan");
    EXPECT_EQ(model_for({plugin, "gan-invert"}, face, "picture"), "lttgan-256");
    EXPECT_EQ(model_for({plugin, "gan-invert"}, still, "video"), "lttgan-256");
    EXPECT_EQ(model_for({plugin, "gan-invert", {{"model", "lttgan"}}}, still, "picture"), "lttgan");
    EXPECT_EQ(model_for({plugin, "diffusion-restore", quick}, face, "video"), "atddpm");
    EXPECT_EQ(model_for({plugin, "diffusion-restore", quick}, still, "video"), "atddpm-256");
}

TEST_F(RestoringNodes, SpreadRisesWithBlur) {
    Harness gan(plugin, "gan-invert");
    double before = 0;
    for (const double sigma : {2, 5, 10}) {
        const double spread =
            cv::mean(restored_by(gan, face.with("crop", imaging::blurred(clean, sigma))).image("spread"))[0];
        EXPECT_GT(spread, before) << sigma;
        before = spread;
    }
}

TEST_F(RestoringNodes, LeaveASharpFaceUntouchedAndUnlabelled) {
    const cv::Mat whole = imaging::to_float(test::portrait());
    for (const char* model : {"lttgan", "lttgan-256"}) {
        Harness gan(plugin, "gan-invert", {{"model", model}});
        for (const cv::Mat& sharp : {whole, imaging::resample(whole, {256, 256})}) {
            const Face result = restored_by(gan, face.with("crop", sharp));
            EXPECT_EQ(rms(result.image("crop"), sharp), 0) << model << sharp.size();
            EXPECT_FALSE(result.get<bool>("generated"));
        }
    }
}

TEST_F(RestoringNodes, DiffusionsNoiseFollowsTheSeedAndTheTrackAndNotTheFrame) {
    Harness diffusion(plugin, "diffusion-restore", {{"samples", 1}}, 7);
    const Value tick = Value::record({{"faces", Value::list({face, face.with("track", 5)})}});
    const std::vector<Value> ticks = diffusion.run_clip({tick, tick});
    const auto crop = [&](int frame, int index) { return ticks[frame]["faces"].at(index).image("crop"); };
    EXPECT_EQ(rms(crop(0, 0), crop(1, 0)), 0);
    EXPECT_GT(rms(crop(0, 0), crop(0, 1)), 0.002);
    EXPECT_EQ(rms(crop(0, 0), restored("diffusion-restore", {{"samples", 1}}, 7).image("crop")), 0);
    EXPECT_GT(rms(crop(0, 0), restored("diffusion-restore", {{"samples", 1}}, 8).image("crop")), 0.002);
}

TEST_F(RestoringNodes, OnlyPlainOutputKeepsANetworksChangeOfTone) {
    const std::string lighter = model_of([](const Term& x) { return x * 0.9 + 0.1; });
    const auto shift = [&](bool plain) {
        const Face result = restored("enhance", {{"model", lighter}, {"plain", plain}});
        return cv::mean(result.image("crop"))[0] - cv::mean(degraded)[0];
    };
    EXPECT_NEAR(shift(true), 0.1 * (1 - cv::mean(degraded)[0]), 0.003);
    EXPECT_NEAR(shift(false), 0, 0.002);
}

TEST_F(RestoringNodes, AFaceThatTheNetworkRuinsFailsAlone) {
    // The root of a negative number, wherever a level is under a tenth of white.
    Harness enhance(plugin, "enhance", {{"model", model_of([](const Term& x) { return power(x + 0.8, 0.5F); })}});
    const Face light = face.with("crop", cv::Mat(64, 64, CV_32FC3, cv::Scalar::all(0.6)));
    const Value faces = enhance.process({{"faces", Value::list({face, light})}})["faces"];
    EXPECT_EQ(faces.at(0).get<std::string>("status"), "failed");
    EXPECT_THAT(faces.at(0).get<std::string>("reason"), HasSubstr("not finite"));
    EXPECT_FALSE(faces.at(0).get<bool>("generated"));
    EXPECT_TRUE(faces.at(1).get<bool>("generated"));
}

TEST_F(RestoringNodes, RefuseWhatCannotWorkBeforeAnyFace) {
    const auto refusal = [&](const char* node, std::initializer_list<Field> params) {
        return test::error_of([&] { Harness(plugin, node, params); });
    };
    EXPECT_THAT(refusal("gan-invert", {{"forks", 4}}), HasSubstr("0 to 3"));
    EXPECT_THAT(refusal("gan-invert", {{"model", "ltgan"}}), AllOf(HasSubstr("ltgan"), HasSubstr("model list")));
    EXPECT_THAT(refusal("gan-invert", {{"model", "atddpm"}}),
                AllOf(HasSubstr("atddpm.safetensors"), HasSubstr("LTT-GAN")));
    EXPECT_THAT(refusal("diffusion-restore", {{"model", "lttgan"}}),
                AllOf(HasSubstr("lttgan.safetensors"), HasSubstr("denoiser")));
    EXPECT_THAT(refusal("diffusion-restore", {{"steps", 5}, {"start_step", 6}}), HasSubstr("start_step: 6"));
    EXPECT_THAT(refusal("enhance", {{"model", "lttgan"}}), HasSubstr("lttgan.safetensors: is not an ONNX model"));
}

}  // namespace
}  // namespace unshimmer::restore
