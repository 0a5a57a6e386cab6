#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "lib/network/models/denoiser.hpp"
#include "lib/network/models/detector.hpp"
#include "lib/network/models/lttgan.hpp"
#include "lib/network/store/catalogue.hpp"
#include "tests/lib/network/backends.hpp"

namespace unshimmer::network {
namespace {

/// What a PyTorch definition of the network gives for `test_pattern`: the range, and values from eight places.
struct Expected {
    double range;
    std::array<float, 8> values;
};

class ShippedModels : public test::OnEachBackend {
protected:
    static void expect(const Tensor& found, const Expected& expected) {
        const std::size_t count = found.values().size();
        for (std::size_t i = 0; i < expected.values.size(); ++i) {
            const std::size_t place = ((2 * i + 1) * count / 16 + 7 * i) % count;
            EXPECT_NEAR(found.values()[place], expected.values[i], tolerance(expected.range)) << "at " << place;
        }
    }

    static std::vector<Tensor> run_lttgan(const char* model, int forks) {
        const Weights weights = read_safetensors(find_model(model));
        const LttGanLayout layout = LttGanLayout::of(weights);
        return Network(lttgan_graph(layout, forks), weights, GetParam()).run({picture(layout.size_px())});
    }

    static Tensor run_denoiser(const char* model) {
        const Weights weights = read_safetensors(find_model(model));
        const DenoiserLayout layout = DenoiserLayout::of(weights);
        const Tensor degraded = picture(layout.size_px), noisy = test_pattern(degraded.shape(), 0, -1);
        return Network(denoiser_graph(layout), weights, GetParam()).run({noisy, degraded, Tensor({1, 1}, 0.7F)})[0];
    }

    static Tensor picture(int side = 128) { return test_pattern({1, 3, side, side}); }
};
INSTANTIATE_TEST_SUITE_P(, ShippedModels, test::all_backends(), test::backend_name);

TEST_P(ShippedModels, DetectorAgreesWithPyTorch) {
    const auto maps = detector_network(read_safetensors(find_model("detector")), GetParam()).run({picture()});
    ASSERT_EQ(maps.size(), 3);
    expect(maps[0], {9.01, {-4.3227, 0.5050, 1.2099, 0.2330, 0.0709, 0.7897, 1.5598, 0.8140}});
    expect(maps[1], {6.77, {-4.3260, 0.6462, 1.1105, 0.0480, 0.1564, 0.6535, 1.2603, 1.0102}});
    expect(maps[2], {6.06, {-4.5234, 1.0274, 0.3017, 0.7245, 0.9217, 1.1486, 1.2317, 0.5188}});
}

TEST_P(ShippedModels, DetectorGivesTheSameBitsWithChannelsLast) {
    const Network detector = detector_network(read_safetensors(find_model("detector")), GetParam());
    const cv::Mat part = to_picture(picture())(cv::Rect(0, 0, 96, 64));
    const auto planar = detector.run({to_tensor(part)}), last = detector.run({to_channels_last(part, 2, -1)});
    for (std::size_t i = 0; i < planar.size(); ++i) EXPECT_EQ(cv::norm(planar[i].row(), last[i].row()), 0);
}

TEST_P(ShippedModels, LttGanAgreesWithPyTorchWithoutForks) {
    const std::vector<Tensor> outputs = run_lttgan("lttgan", 0);
    expect(outputs[0], {1.89, {0.2334, 0.0936, -0.1803, -0.5704, 0.1225, 0.7148, -0.0340, -0.6502}});
    expect(outputs[1], {3.23, {0.7582, 0.2272, 0.5043, 0.5474, 1.1412, 0.6666, -1.2091, -0.7200}});
}

TEST_P(ShippedModels, LttGanAgreesWithPyTorchOnEachBranch) {
    const Tensor branches = run_lttgan("lttgan", 3)[0];
    EXPECT_EQ(branches.shape(), (Shape{8, 3, 128, 128}));
    expect(branches, {2.34, {-0.2510, 0.4448, 0.4426, 0.7243, 0.0179, -0.1286, -0.6940, -0.3753}});
}

TEST_P(ShippedModels, DenoiserAgreesWithPyTorch) {
    expect(run_denoiser("atddpm"), {1.24, {0.0286, -0.3993, 0.5116, 0.0838, -0.4262, -0.0623, 0.3057, -0.4312}});
}

TEST_P(ShippedModels, TheLargerNetworksAgreeWithPyTorch) {
    expect(run_lttgan("lttgan-256", 3)[0],
           {3.14, {0.2272, -0.3167, -0.8462, -0.7980, -0.0915, 0.4246, 0.5115, 0.5236}});
    expect(run_denoiser("atddpm-256"), {1.09, {0.0113, -0.0460, -0.0705, -0.2812, -0.2612, -0.2107, -0.1311, -0.0943}});
}

Weights random_weights(const Graph& graph) {
    Weights weights{"random"};
    cv::RNG random(1);
    for (const Term& term : graph.terms()) {
        if (term->operation != Operation::parameter) continue;
        random.fill((weights.tensors[term->name] = Tensor(term.shape())).row(), cv::RNG::NORMAL, 0, 0.1);
    }
    return weights;
}

TEST(Layouts, ComeFromTheWeightsAlone) {
    const Weights gan = random_weights(lttgan_graph({{8, 8, 6, 6, 4, 4}, 5, 4}, 4));
    const Network large(lttgan_graph(LttGanLayout::of(gan), 1), gan, Backend::opencv);
    EXPECT_EQ(large.run({test_pattern({1, 3, 256, 256})})[0].shape(), (Shape{2, 3, 256, 256}));
    EXPECT_THROW(lttgan_graph(LttGanLayout::of(gan), 5), std::invalid_argument);

    const auto denoiser =
        DenoiserLayout::of(random_weights(denoiser_graph({256, 7, {4, 5, 6, 7, 8}, {1, 2, 3, 2, 2}})));
    EXPECT_EQ(denoiser.size_px, 256);
    EXPECT_THAT(denoiser.widths, testing::ElementsAre(4, 5, 6, 7, 8));
    EXPECT_THAT(denoiser.blocks, testing::ElementsAre(1, 2, 3, 2, 2));

    const Weights detector = random_weights(detector_graph({4, {5, 6, 7, 8}, {2, 1, 3, 1}}, {1, 3, 64, 64}));
    EXPECT_EQ(detector_network(detector, Backend::opencv).run({test_pattern({1, 3, 64, 128})})[3].shape(),
              (Shape{1, 15, 1, 2}));
}

TEST(Layouts, ABatchOfFacesGivesWhatEachGivesAlone) {
    const LttGanLayout layout{{6, 5, 4}, 5, 2};
    const Weights weights = random_weights(lttgan_graph(layout, 2));
    const Tensor pair = test_pattern({2, 3, 32, 32});
    const Tensor together = Network(lttgan_graph(layout, 2, 2), weights, Backend::opencv).run({pair})[0];
    const Tensor alone =
        Network(lttgan_graph(layout, 2), weights, Backend::opencv).run({to_tensor(to_picture(pair, 1))})[0];
    for (int branch = 0; branch < 4; ++branch) {
        EXPECT_LT(cv::norm(to_picture(together, 2 * branch + 1), to_picture(alone, branch), cv::NORM_INF), 1e-5);
    }
}

TEST(Layouts, NameTheWeightsOfAnotherNetwork) {
    const Weights weights = read_safetensors(find_model("detector"));
    const auto names_the_file =
        testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("detector.safetensors: has no tensor"));
    EXPECT_THAT([&] { LttGanLayout::of(weights); }, names_the_file);
    EXPECT_THAT([&] { DenoiserLayout::of(weights); }, names_the_file);
}

}  // namespace
}  // namespace unshimmer::network
