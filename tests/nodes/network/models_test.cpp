#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "nodes/network/catalogue.hpp"
#include "nodes/network/models/denoiser.hpp"
#include "nodes/network/models/detector.hpp"
#include "nodes/network/models/lttgan.hpp"
#include "tests/nodes/network/backends.hpp"

namespace unshimmer::network {
namespace {

/// What the PyTorch definition that was trained gives for `test_pattern`: the range, and values from eight places.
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

    static std::vector<Tensor> run_lttgan(int forks) {
        const Weights weights = read_safetensors(find_model("lttgan"));
        return Network(lttgan_graph(LttGanLayout::of(weights), forks), weights, GetParam()).run({picture()});
    }

    static Tensor picture() { return test_pattern({1, 3, 128, 128}); }
};
INSTANTIATE_TEST_SUITE_P(, ShippedModels, test::all_backends(), test::backend_name);

TEST_P(ShippedModels, DetectorAgreesWithPyTorch) {
    const auto maps = detector_network(read_safetensors(find_model("detector")), GetParam()).run({picture()});
    ASSERT_EQ(maps.size(), 3);
    expect(maps[0], {8.30, {-4.5694, 0.3009, 1.1650, 0.6905, -0.1018, 1.0240, 1.5932, 0.7574}});
    expect(maps[1], {7.44, {-5.4508, 0.5766, 1.1426, -0.3107, -0.2604, 0.6401, 1.0900, 0.6685}});
    expect(maps[2], {6.16, {-4.5535, 0.9461, 0.3204, 0.9508, 0.9100, 1.0609, 1.3251, 0.5171}});
}

TEST_P(ShippedModels, LttGanAgreesWithPyTorchWithoutForks) {
    const std::vector<Tensor> outputs = run_lttgan(0);
    expect(outputs[0], {1.84, {0.1132, 0.1390, -0.1227, -0.4079, 0.1152, 0.5017, 0.0259, -0.7232}});
    expect(outputs[1], {3.35, {0.3660, 0.2652, 0.5572, 0.2599, 0.6874, 0.0839, -1.1521, -0.4762}});
}

TEST_P(ShippedModels, LttGanAgreesWithPyTorchOnEachBranch) {
    const Tensor branches = run_lttgan(3)[0];
    EXPECT_EQ(branches.shape(), (Shape{8, 3, 128, 128}));
    expect(branches, {2.22, {-0.2781, 0.4627, 0.4566, 0.5288, -0.0765, -0.1429, -0.4797, -0.3215}});
}

TEST_P(ShippedModels, DenoiserAgreesWithPyTorch) {
    const Weights weights = read_safetensors(find_model("atddpm"));
    const Network network(denoiser_graph(DenoiserLayout::of(weights)), weights, GetParam());
    const Tensor noisy = test_pattern({1, 3, 128, 128}, 0, -1);
    expect(network.run({noisy, picture(), Tensor({1, 1}, 0.7F)})[0],
           {1.39, {0.0545, -0.4603, 0.5646, 0.1683, -0.4262, -0.0712, 0.2552, -0.4901}});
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
