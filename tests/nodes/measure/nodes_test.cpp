#include <gmock/gmock.h>

#include <opencv2/core.hpp>
#include <unshimmer/opencv.hpp>

#include "plugins/harness.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/lib/measure/made_weights.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer {
namespace {

using plugins::Harness;
using test::error_of;
using testing::ElementsAre;
using testing::HasSubstr;

/// Starts with no model fetched.
class MeasureNodes : public testing::Test {
protected:
    static Harness node(const std::string& type, std::initializer_list<Field> params = {}) {
        return {test::plugin_file("measure"), type, params};
    }

    void install(const std::string& model, const network::Weights& weights) const {
        folder.write(model + ".safetensors", network::to_safetensors(weights, network::Storage::fp32));
    }

    static Value frame(const cv::Mat& image) { return Value::record({{"image", image}}); }
    static Value flat(int level, int side = 32) { return frame(cv::Mat(side, side, CV_8UC3, cv::Scalar::all(level))); }

    static void add_clip(Harness& summarise, const std::string& name, const std::vector<Value>& scores,
                         Ending ending = Ending::complete) {
        std::vector<Value> ticks;
        ticks.reserve(scores.size());
        for (const Value& record : scores) ticks.push_back(Value::record({{"scores", record}}));
        summarise.run_clip(ticks, Value::record({{"name", name}}), ending);
    }

    test::TemporaryFolder folder;
    const test::ScopedVariable models{"UNSHIMMER_MODELS", folder.path()};
};

TEST_F(MeasureNodes, GiveWhatNeedsNoWeightsAndSayHowToGetTheRest) {
    Harness measure = node("measure");
    const Value scores = measure.process({{"frame", flat(0)}, {"reference", flat(51)}})["scores"];
    EXPECT_NEAR(scores.get<double>("psnr"), 20 * std::log10(5), 1e-9);
    EXPECT_TRUE(scores.has("ssim"));
    EXPECT_FALSE(scores.has("lpips_vgg"));
    EXPECT_THAT(measure.warnings(), ElementsAre(HasSubstr("model fetch vgg16"), HasSubstr("model fetch niqe")));
}

TEST_F(MeasureNodes, RefuseAMetricThatIsUnknownOrIsNamedWithoutItsWeights) {
    EXPECT_THAT(error_of([] { node("measure", {{"metrics", "psnr,niqe"}}); }),
                HasSubstr("`unshimmer model fetch niqe`"));
    EXPECT_THAT(error_of([] { node("measure", {{"metrics", "psnr,vmaf"}}); }), HasSubstr("no metric \"vmaf\""));
}

TEST_F(MeasureNodes, GiveEveryMetricOnceTheWeightsAreThere) {
    install("vgg16", test::narrow_vgg());
    install("lpips", test::narrow_vgg());
    install("niqe", test::plain_niqe_model());
    const cv::Mat clean = test::portrait()({0, 0, 250, 200});
    Harness measure = node("measure");
    const Value paired = measure.process({{"frame", frame(clean)}, {"reference", frame(clean / 2)}})["scores"];
    const Value alone = measure.process({{"frame", frame(clean)}})["scores"];
    EXPECT_GT(paired.get<double>("lpips_vgg"), 0.01);
    EXPECT_EQ(paired.image("features").size(), cv::Size(24, 2));
    EXPECT_NEAR(alone.get<double>("niqe"), 15.4543, 2e-3);
    EXPECT_FALSE(alone.has("psnr"));
    EXPECT_THAT(measure.warnings(), ElementsAre());

    measure.process({{"frame", flat(0, 8)}, {"reference", flat(0, 8)}});
    EXPECT_THAT(measure.warnings(), ElementsAre(HasSubstr("ssim"), HasSubstr("VGG-16"), HasSubstr("niqe")));
}

TEST_F(MeasureNodes, NameMismatchedSizes) {
    Harness measure = node("measure", {{"metrics", "psnr"}});
    EXPECT_THAT(error_of([&] { measure.process({{"frame", flat(0, 20)}, {"reference", flat(0, 30)}}); }),
                HasSubstr("is 20x20; expected 30x30"));
}

TEST_F(MeasureNodes, TakeIdentityFromTheMostCentralFace) {
    const auto face = [](float x, const std::vector<float>& descriptor) {
        return Value::record({{"box", cv::Rect2f(x, 12, 8, 8)},
                              {"embedding", Value::record({{"descriptor", cv::Mat(descriptor, true)}})}});
    };
    Harness measure = node("measure", {{"metrics", "identity"}});
    const auto scores_for = [&](const Value& faces, const Value& truth) {
        return measure.process({{"frame", flat(0)}, {"faces", faces}, {"reference_faces", truth}})["scores"];
    };
    const Value scores = scores_for(Value::list({face(0, {1, 0}), face(12, {3, 4}), face(24, {1, 0})}),
                                    Value::list({face(0, {1, 0}), face(12, {2, 0}), face(24, {0, 1})}));
    EXPECT_NEAR(scores.get<double>("identity"), 0.6, 1e-6);
    EXPECT_FALSE(scores_for(Value::list(), Value::list()).has("identity"));
    EXPECT_THAT(measure.warnings(), ElementsAre(HasSubstr("usable face")));
}

TEST_F(MeasureNodes, AverageEveryFrameOfTheClipsThatDidNotFail) {
    Harness summarise = node("summarise", {{"scores", (folder / "scores.csv").string()}});
    add_clip(summarise, "a, b.mp4", {Value::record({{"psnr", 20}}), Value::record({{"psnr", 22}, {"identity", 0.5}})});
    add_clip(summarise, "bad.mp4", {Value::record({{"psnr", 90}})}, Ending::failed);
    add_clip(summarise, "=c.png", {Value::record({{"psnr", 27}})});
    const Value summary = summarise.finish();
    EXPECT_EQ(summary.get<int>("pictures"), 3);
    EXPECT_EQ(summary.get<double>("psnr"), 23);
    EXPECT_EQ(summary.get<double>("identity"), 0.5);
    EXPECT_EQ(summary.get<int>("identity_pictures"), 1);
    EXPECT_EQ(test::read_file(folder / "scores.csv"),
              "file,frame,identity,psnr\n\"a, b.mp4\",0,,20.000000\n\"a, b.mp4\",1,0.500000,22.000000\n"
              "'=c.png,0,,27.000000\n");
    EXPECT_THAT(error_of([&] { node("summarise", {{"scores", (folder / "scores.csv").string()}}); }),
                HasSubstr("--overwrite"));
}

TEST_F(MeasureNodes, FindFidBetweenPicturesAndTheirReferences) {
    Harness summarise = node("summarise");
    for (const float x : {1.0F, 2.0F, 3.0F}) {
        const cv::Mat features(std::vector{x, 2 * x}, true);
        add_clip(summarise, "a", {Value::record({{"features", features}, {"feature_network", "mine"}})});
    }
    // Means of 2 and 4, deviations of 1 and 2.
    EXPECT_NEAR(summarise.finish().get<double>("fid"), 2 * 2 + 1 * 1, 1e-9);
    EXPECT_EQ(summarise.finish().get<std::string>("fid_features"), "mine");
}

}  // namespace
}  // namespace unshimmer
