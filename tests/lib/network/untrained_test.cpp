#include "lib/network/models/untrained.hpp"

#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "lib/network/store/catalogue.hpp"

namespace unshimmer::network {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<Tensor> run(const Graph& graph, const Weights& weights, const std::vector<Tensor>& inputs) {
    return Network(graph, weights, Backend::opencv).run(inputs);
}

/// Weights under which no layer starts as nothing.
Weights stirred(const Graph& graph) {
    Weights weights = initial_weights(graph, 1);
    for (auto& [name, tensor] : weights.tensors) tensor.row() += test_pattern(tensor.shape(), 0, 0.02F).row();
    return weights;
}

Tensor gaussian(const Shape& shape, int seed) {
    const Tensor noise(shape);
    cv::RNG(seed).fill(noise.row(), cv::RNG::NORMAL, 0, 1);
    return noise;
}

double gap(const Tensor& a, int item_of_a, const Tensor& b, int item_of_b) {
    return cv::norm(to_picture(a, item_of_a), to_picture(b, item_of_b), cv::NORM_INF);
}

TEST(Untrained, NetworksHaveTheShippedOnesTensors) {
    const auto shapes = [](const Weights& weights) {
        std::map<std::string, Shape> found;
        for (const auto& [name, tensor] : weights.tensors) {
            if (!name.starts_with("int8.")) found[name] = tensor.shape();
        }
        return found;
    };
    const auto expect_like = [&](const Graph& graph, const Weights& shipped) {
        EXPECT_EQ(shapes(initial_weights(graph, 1)), shapes(shipped)) << shipped.source;
    };
    const Weights gan = read_safetensors(find_model("lttgan")), detector = read_safetensors(find_model("detector"));
    expect_like(lttgan_pair_graph(LttGanLayout::of(gan), 2), gan);
    expect_like(detector_graph(DetectorLayout::of(detector), {1, 3, 32, 32}), detector);
}

TEST(Untrained, WeightsFollowTheSeedAndTheirLayers) {
    const Graph graph = lttgan_graph(lttgan_layout(prior_layout(32, Build::tiny), 2), 2);
    const Weights weights = initial_weights(graph, 1);
    EXPECT_EQ(to_safetensors(weights, Storage::fp32), to_safetensors(initial_weights(graph, 1), Storage::fp32));
    EXPECT_NE(weights.at("stem.weight").values()[0], initial_weights(graph, 2).at("stem.weight").values()[0]);
    EXPECT_NE(weights.at("encode.0.a.weight").values()[0], weights.at("decode.0.a.weight").values()[0]);

    EXPECT_NEAR(cv::norm(weights.at("bottom.a.weight").row()) / 48, 1 / std::sqrt(3 * 16 * 9), 0.003);
    EXPECT_THAT(weights.at("bottom.b.weight").values(), testing::Each(0));
    EXPECT_THAT(weights.at("generator.a.0.style.bias").values(), testing::Each(1));
    const Weights detector = initial_weights(detector_graph(detector_layout(), {1, 3, 32, 32}), 1);
    EXPECT_EQ(detector.at("head.2.bias").values()[0], -4);
}

TEST(Untrained, LayoutsHaveTheirSizesAndNameTheChoices) {
    for (const int size : {128, 256, 512}) {
        for (const Build build : {Build::standard, Build::tiny}) {
            const Shape picture{1, 3, size, size};
            EXPECT_EQ(prior_graph(prior_layout(size, build)).outputs[0].second.shape(), picture);
            EXPECT_EQ(denoiser_graph(denoiser_layout(size, build)).outputs[0].second.shape(), picture);
        }
    }
    EXPECT_EQ(lttgan_graph(lttgan_layout(prior_layout(256), 5), 5).outputs[0].second.side(0), 32);
    EXPECT_THAT([] { prior_layout(200); }, ThrowsMessage<std::invalid_argument>(HasSubstr("not 128, 256 or 512")));
    EXPECT_THAT([] { lttgan_layout(prior_layout(128), 5); }, ThrowsMessage<std::invalid_argument>(HasSubstr("0 to 4")));
}

TEST(LttGanPair, IsTheBranchThatItsSignsNameAndTheOpposite) {
    const LttGanLayout layout = lttgan_layout(prior_layout(32, Build::tiny), 2);
    const Weights weights = stirred(lttgan_graph(layout, 2));
    const Tensor faces = gaussian({2, 3, 32, 32}, 1), signs({2, 2}, std::vector<float>{1, -1, 0, 1});
    const Tensor pair = run(lttgan_pair_graph(layout, 2), weights, {faces, signs})[0];
    const Tensor four = run(lttgan_graph(layout, 2, 2), weights, {faces})[0];
    const Tensor two = run(lttgan_graph(layout, 1, 2), weights, {faces})[0];
    // Item 2 b + f is face f's branch b, whose bit i is set where fork i subtracts.
    EXPECT_LT(gap(pair, 0, four, 4), 1e-5);
    EXPECT_LT(gap(pair, 2, four, 2), 1e-5);
    EXPECT_LT(gap(pair, 1, two, 1), 1e-5);
    EXPECT_LT(gap(pair, 3, two, 3), 1e-5);
    EXPECT_GT(gap(pair, 0, pair, 2), 1e-3);
}

class Prior : public testing::Test {
protected:
    PriorLayout layout = prior_layout(32, Build::tiny);
    Weights weights = stirred(prior_graph(layout));
    Tensor noise = gaussian({2, layout.style_width}, 1);
};

TEST_F(Prior, MixesStylesOnlyAtTheCrossedLevels) {
    const Tensor other = gaussian(noise.shape(), 2), crossed({2, 2}, std::vector<float>{0, 0, 1, 1});
    const Tensor mixed = run(mixing_prior_graph(layout, 2), weights, {noise, other, crossed})[0];
    const Tensor plain = run(prior_graph(PriorLayout::of(weights), 2), weights, {noise})[0];
    EXPECT_LT(gap(mixed, 0, plain, 0), 1e-5);
    EXPECT_GT(gap(mixed, 1, plain, 1), 1e-3);
    EXPECT_LT(gap(mixed, 1, run(prior_graph(layout, 2), weights, {other})[0], 1), 1e-5);
}

TEST_F(Prior, DropsIntoLttGanWhichThenDrawsItsFaces) {
    const std::vector<Tensor> drawn = run(prior_graph(layout), weights, {gaussian({1, layout.style_width}, 3)});
    Weights gan = initial_weights_on(weights, 1, 1);
    const Tensor latents = run(prior_graph(layout, 400), weights, {gaussian({400, layout.style_width}, 4)})[1];
    EXPECT_NEAR(cv::mean(gan.at("styles.bias").row())[0], cv::mean(latents.row())[0], 0.03);

    for (auto& [name, tensor] : gan.tensors) {
        if (name.starts_with("head.") || name == "styles.weight") tensor = Tensor(tensor.shape(), 0);
    }
    gan.tensors["styles.bias"] = drawn[1].reshaped({2 * layout.style_width});
    const Tensor restored = run(lttgan_graph(LttGanLayout::of(gan), 0), gan, {test_pattern({1, 3, 32, 32})})[0];
    EXPECT_LT(gap(restored, 0, drawn[0], 0), 1e-5);
}

TEST_F(Prior, IsNotTakenForARestorer) {
    EXPECT_THAT([&] { LttGanLayout::of(weights); }, ThrowsMessage<std::runtime_error>(HasSubstr("is a prior")));
}

TEST_F(Prior, DiscriminatorSeesTheOthersOfAPicturesGroupAndNoMore) {
    const Graph graph = discriminator_graph(layout, 8);
    const Network network(graph, initial_weights(graph, 1), Backend::opencv);
    const Tensor pictures = gaussian({8, 3, 32, 32}, 1);
    const Tensor before = network.run({pictures})[0];
    pictures.plane(3, 0) *= 20;
    const Tensor after = network.run({pictures})[0];
    EXPECT_GT(std::abs(after.values()[0] - before.values()[0]), 1e-4);
    EXPECT_EQ(after.values()[4], before.values()[4]);
}

TEST(Critic, HasAMapForEachInputAndNormalisesAllButItsLastLayers) {
    const Graph graph = critic_graph(critic_layout(), {{2, 3, 64, 64}, {2, 128, 32, 32}, {2, 256, 16, 16}});
    EXPECT_EQ(graph.outputs.at(0).second.shape(), (Shape{2, 1, 8, 8}));
    EXPECT_EQ(graph.outputs.at(2).second.shape(), (Shape{2, 1, 4, 4}));
    const Weights weights = initial_weights(graph, 1);
    const std::vector<std::string> names = spectrally_normalised(critic_layout());
    EXPECT_EQ(names.size(), weights.tensors.size() / 2 - 3);
    for (const std::string& name : names) EXPECT_EQ(weights.side(name, 2), 4) << name;
}

}  // namespace
}  // namespace unshimmer::network
