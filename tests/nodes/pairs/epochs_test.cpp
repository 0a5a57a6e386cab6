// The order of a training's examples, and the source that gives faces in it.

#include "lib/pairs/epochs.hpp"

#include <gmock/gmock.h>

#include <opencv2/core.hpp>
#include <set>
#include <unshimmer/opencv.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/media/picture/picture.hpp"
#include "lib/pairs/portraits.hpp"
#include "lib/train/checkpoint.hpp"
#include "plugins/harness.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/lib/pairs/photographs.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::pairs {
namespace {

using plugins::Harness;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::size_t> epoch_of(Epochs& epochs, int epoch) {
    std::vector<std::size_t> order;
    order.reserve(epochs.length());
    for (int i = 0; i < epochs.length(); ++i) order.push_back(epochs.at(epoch * epochs.length() + i));
    return order;
}

TEST(Epochs, EachHasEveryExampleOnceInANewOrderAndCanBeEnteredAnywhere) {
    Epochs epochs(std::vector(20, 0.3), 7), late(std::vector(20, 0.3), 7), other(std::vector(20, 0.3), 8);
    const auto first = epoch_of(epochs, 0), second = epoch_of(epochs, 1);
    EXPECT_EQ(first.size(), 20);
    EXPECT_EQ(std::set(first.begin(), first.end()).size(), 20);
    EXPECT_TRUE(std::ranges::is_permutation(first, second));
    EXPECT_NE(first, second);
    EXPECT_EQ(epoch_of(late, 1), second);
    EXPECT_NE(epoch_of(other, 0), first);
}

TEST(Epochs, AHeavierExampleComesAsMuchMoreOften) {
    Epochs epochs({2, 2, 5, 3}, 1);
    std::array<double, 4> counts{};
    for (int epoch = 0; epoch < 400; ++epoch) {
        const auto order = epoch_of(epochs, epoch);
        EXPECT_EQ(std::set(order.begin(), order.end()).size(), 4);
        for (const std::size_t example : order) ++counts.at(example);
    }
    EXPECT_NEAR(counts[2] / counts[0], 2.5, 0.1);
    EXPECT_NEAR(counts[3] / counts[1], 1.5, 0.1);
}

TEST(Epochs, RareTonesWeighMoreButAHandfulDoesNotTakeOver) {
    std::vector<Portrait> faces(3200, {.tone = 180});
    faces.resize(3300, {.tone = 90});
    faces.push_back({.tone = 20});
    const std::vector<double> weights = tone_weights(faces);
    EXPECT_NEAR(weights[3200] / weights[0], 4, 1e-9);  // 32 to the power 0.4
    EXPECT_EQ(weights.back(), weights[3200]);
}

class FaceEpochs : public testing::Test {
protected:
    std::vector<Value> ticks(std::initializer_list<Field> params, std::uint64_t seed = 0) {
        source = std::make_unique<Harness>(test::plugin_file("epochs"), "face-epochs", params, seed);
        return source->read_clip(source->clips().at(0));
    }

    /// The file, the seed and the pixels' sum of each face in the ticks that are held out, or in the others.
    static std::vector<std::tuple<std::string, double, double>> faces_in(const std::vector<Value>& all, bool held_out) {
        std::vector<std::tuple<std::string, double, double>> faces;
        for (const Value& tick : all) {
            if (tick["step"].get<bool>("held_out") != held_out) continue;
            for (const Face& face : tick["faces"].items())
                faces.emplace_back(face.get<std::string>("file"), face.get<double>("seed"),
                                   cv::sum(face.image("picture"))[0]);
        }
        return faces;
    }

    test::TemporaryFolder folder;
    std::string path = folder / "faces";
    std::unique_ptr<Harness> source;
};

TEST_F(FaceEpochs, HeldOutFacesComeFirstAreNeverTrainedOnAndAreTheSameForEverySeed) {
    test::write_crops(path, 24, 48);
    const std::initializer_list<Field> params{
        {"path", path}, {"aligned", true}, {"size", 32}, {"batch", 3}, {"steps", 20}};
    const auto all = ticks(params), reseeded = ticks(params, 1);
    ASSERT_EQ(all.size(), 22);
    EXPECT_EQ(all[1]["faces"].size(), 1);
    EXPECT_EQ(all[2]["step"].get<int>("index"), 1);
    EXPECT_EQ(all[11]["step"].get<double>("used"), 0.5);
    EXPECT_EQ(all.back()["step"].get<double>("used"), 1);
    EXPECT_EQ(all[2]["faces"].at(0).image("picture").size(), cv::Size(40, 40));

    std::map<std::string, int> turns;
    for (const auto& face : faces_in(all, false)) ++turns[std::get<0>(face)];
    EXPECT_THAT(turns, AllOf(testing::SizeIs(20), testing::Each(testing::Pair(testing::_, 3))));
    for (const auto& face : faces_in(all, true)) EXPECT_FALSE(turns.contains(std::get<0>(face)));
    EXPECT_EQ(faces_in(reseeded, true), faces_in(all, true));
    EXPECT_NE(faces_in(reseeded, false), faces_in(all, false));
}

TEST_F(FaceEpochs, AResumedRunHasTheRestOfAnUnbrokenOneEvenWithNoMemory) {
    test::write_crops(path, 8, 48);
    const std::string output = folder / "out.safetensors";
    const auto run = [&](int memory) {
        return ticks({{"path", path},
                      {"aligned", true},
                      {"size", 32},
                      {"batch", 2},
                      {"steps", 9},
                      {"memory", memory},
                      {"resume", true},
                      {"output", output}});
    };
    const auto unbroken = run(100);
    train::write_checkpoint(output, {"lttgan", {5, 100}, {}});
    const auto resumed = run(0);
    const auto trained = faces_in(unbroken, false);
    EXPECT_EQ(faces_in(resumed, false), std::vector(trained.begin() + 10, trained.end()));
    EXPECT_EQ(faces_in(resumed, true), faces_in(unbroken, true));
    EXPECT_EQ(resumed.at(1)["step"].get<int>("index"), 6);
    EXPECT_GE(resumed.at(1)["step"].get<double>("seconds"), 100);
}

TEST_F(FaceEpochs, ABudgetInMinutesCountsEarlierRuns) {
    test::write_crops(path, 2, 32);
    const std::string output = folder / "out.safetensors";
    train::write_checkpoint(output, {"lttgan", {5, 59.98}, {}});
    const auto all =
        ticks({{"path", path}, {"aligned", true}, {"size", 32}, {"minutes", 1}, {"resume", true}, {"output", output}});
    ASSERT_GE(all.size(), 2);
    EXPECT_GT(all.front()["step"].get<double>("used"), 0.999);
    EXPECT_LT(all[all.size() - 2]["step"].get<double>("used"), 1);
    EXPECT_EQ(all.back()["step"].get<double>("used"), 1);
}

TEST_F(FaceEpochs, PhotographsGiveAlignedCropsAndADamagedOneIsNamed) {
    test::write_photographs(path, 2);
    folder.write("faces/cut.png", test::read_file(path + "/0.png").substr(0, 900));
    const auto run = [&](int memory) {
        return ticks({{"path", path}, {"size", 64}, {"batch", 2}, {"steps", 1}, {"memory", memory}});
    };
    const auto all = run(100);
    ASSERT_EQ(all.at(0)["faces"].size(), 2);
    for (const Face& face : all[0]["faces"].items())
        EXPECT_LT(test::rms(imaging::to_float(face.image("picture")), test::portrait_crop(80)), 0.1);
    EXPECT_THAT(source->damage(), ElementsAre(AllOf(HasSubstr("cut.png"), HasSubstr("passed over"))));
    EXPECT_EQ(faces_in(run(0), false), faces_in(all, false));
}

TEST_F(FaceEpochs, ReadingManyPicturesIsToldInTenths) {
    const auto told = [&](int pictures) {
        test::write_crops(folder / std::to_string(pictures), pictures, 16);
        testing::internal::CaptureStderr();
        ticks({{"path", (folder / std::to_string(pictures)).string()}, {"aligned", true}, {"size", 16}, {"steps", 1}});
        return testing::internal::GetCapturedStderr();
    };
    EXPECT_EQ(told(3), "");
    const std::string lines = told(205);
    EXPECT_THAT(lines, testing::StartsWith("reading 205 pictures\nread 21 of 205 pictures, 0:"));
    EXPECT_EQ(std::ranges::count(lines, '\n'), 10);
}

TEST_F(FaceEpochs, AFolderWithNothingToLearnStopsWithTheCause) {
    const auto run = [&](bool aligned) { ticks({{"path", path}, {"aligned", aligned}, {"steps", 1}}); };
    std::filesystem::create_directory(path);
    EXPECT_THAT(test::error_of([&] { run(false); }), HasSubstr("there is no picture"));
    media::save_picture(path + "/wall.png", cv::Mat(64, 96, CV_8UC3, cv::Scalar::all(90)), files::Existing::refuse);
    EXPECT_THAT(test::error_of([&] { run(false); }), HasSubstr("there is no face to train on"));
    test::write_crops(path, 3, 64);
    EXPECT_THAT(test::error_of([&] { run(true); }), HasSubstr("faces too small for a size of 128 px: 3"));
    EXPECT_THAT(source->damage(), ElementsAre(HasSubstr("wall.png: is 96x64, but an aligned face is square")));
    EXPECT_THAT(test::error_of([&] { ticks({{"path", path}, {"steps", 1}, {"minutes", 1}}); }),
                HasSubstr("only one of them"));
}

}  // namespace
}  // namespace unshimmer::pairs
