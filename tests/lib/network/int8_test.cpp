#include "lib/network/builder/int8.hpp"

#include <gmock/gmock.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "lib/network/models/detector.hpp"
#include "lib/network/models/lttgan.hpp"
#include "lib/network/store/catalogue.hpp"
#include "tests/support/files.hpp"

namespace unshimmer::network {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Gt;
using testing::Lt;

TEST(Levels, OfAnInputSpanItsRangeAndHoldZeroExactly) {
    const InputLevels both = InputLevels::of(Tensor({2}, std::vector{-1.0F, 4.1F}));
    EXPECT_FLOAT_EQ(both.step, 0.02F);
    EXPECT_EQ(both.zero, 50);
    EXPECT_EQ(InputLevels::of(Tensor({2}, std::vector{2.0F, 5.1F})).zero, 0);
    EXPECT_GT(InputLevels::of(Tensor({2}, 0.0F)).step, 0);
}

TEST(Levels, OfEachFilterFillSevenBits) {
    const FilterLevels found =
        FilterLevels::of(Tensor({3, 2, 1, 1}, std::vector{-6.3F, 1.0F, 0.01F, 0.063F, 0.0F, 0.0F}));
    EXPECT_THAT(found.levels, ElementsAre(-63, 10, 10, 63, 0, 0));
    EXPECT_FLOAT_EQ(found.steps.values()[0], 0.1F);
}

class Int8 : public testing::Test {
protected:
    void SetUp() override {
        if (!available_backends().front().is_openvino()) GTEST_SKIP() << "OpenVINO needs AVX2";
    }

    static Tensor portrait(cv::Rect part, int side) {
        cv::Mat picture = cv::imread(test::source_file("share/demo/portrait.png"), cv::IMREAD_COLOR_RGB)(part);
        cv::resize(picture, picture, {side, side}, 0, 0, cv::INTER_AREA);
        cv::GaussianBlur(picture, picture, {}, 1.5);
        return to_tensor(picture, 2.0 / 255);
    }

    /// The RMS difference between the first output in int8 and in fp32.
    static double gap(const Graph& graph, const Weights& weights, const Tensor& given) {
        const auto run = [&](Backend backend) { return Network(graph, weights, backend).run({given})[0]; };
        const Tensor exact = run(Backend::openvino_fp32);
        return cv::norm(run(Backend::openvino_int8).row(), exact.row()) / std::sqrt(exact.values().size());
    }
};

TEST_F(Int8, TheShippedDetectorHasEveryRangeAndStaysNearFp32) {
    const Weights weights = read_safetensors(find_model("detector-2"));
    const Graph graph = detector_graph(DetectorLayout::of(weights), {1, 3, 256, 256});
    for (const auto& [name, input] : ranged_inputs(graph)) EXPECT_TRUE(weights.contains(name)) << name;
    EXPECT_THAT(gap(graph, weights, portrait({0, 0, 512, 512}, 256)), AllOf(Gt(1e-4), Lt(0.06)));
}

TEST_F(Int8, TheShippedRestorerOfVideoStaysWithinTwoLevelsOfFp32) {
    const Weights weights = read_safetensors(find_model("lttgan"));
    for (const int forks : {0, 3}) {
        const Graph graph = lttgan_graph(LttGanLayout::of(weights), forks, 1, Branches::mean);
        for (const auto& [name, input] : ranged_inputs(graph)) EXPECT_TRUE(weights.contains(name)) << name;
        EXPECT_THAT(gap(graph, weights, portrait({120, 10, 210, 210}, 128)) * 127.5, AllOf(Gt(0.01), Lt(2)));
    }
}

TEST_F(Int8, WeightsWithNoRangesGiveTheBitsOfFp32) {
    const Weights weights = read_safetensors(find_model("detector"));
    EXPECT_EQ(gap(detector_graph(DetectorLayout::of(weights), {1, 3, 64, 64}), weights, portrait({0, 0, 512, 512}, 64)),
              0);
}

}  // namespace
}  // namespace unshimmer::network
