#include "lib/train/torch/interpreter.hpp"

#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "lib/network/models/untrained.hpp"
#include "lib/network/store/catalogue.hpp"
#include "lib/recognise/describe/dlib_resnet.hpp"
#include "lib/train/torch/losses.hpp"
#include "lib/train/torch/parameters.hpp"

namespace unshimmer::train {
namespace {

using namespace network;

Weights shipped(const std::string& name) { return read_safetensors(find_model(name)); }

/// With none of the zeros that a network starts from, which would hide whole layers.
Weights stirred(const Graph& graph) {
    Weights weights = initial_weights(graph, 1);
    for (auto& [name, tensor] : weights.tensors) tensor.row() += test_pattern(tensor.shape(), 0, 0.05F).row();
    return weights;
}

std::vector<at::Tensor> patterns_for(const Graph& graph, float middle = 0, float reach = 1) {
    std::vector<at::Tensor> inputs;
    inputs.reserve(graph.inputs.size());
    for (const Term& input : graph.inputs) {
        inputs.push_back(to_torch(test_pattern(input.shape(), middle, reach)));
        if (input->name == "sigma") inputs.back() = inputs.back().abs() + 0.3;
        reach *= -0.8F;
    }
    return inputs;
}

Interpreter interpreter_of(const Graph& graph, at::ScalarType precision = at::kFloat,
                           Interpreter::Derivatives derivatives = Interpreter::Derivatives::once) {
    at::set_num_threads(1);
    return {[graph](const Shape&) { return graph; }, {at::kCPU, precision}, derivatives};
}

double largest_gap(const at::Tensor& a, const at::Tensor& b) { return (a - b).abs().max().item<double>(); }

void expect_agreement(const Graph& graph, const Weights& weights, float middle = 0, float reach = 1) {
    const std::vector<at::Tensor> inputs = patterns_for(graph, middle, reach);
    std::vector<Tensor> plain(inputs.size());
    std::ranges::transform(inputs, plain.begin(), from_torch);
    const std::vector<Tensor> expected = Network(graph, weights, Backend::opencv).run(plain);
    const std::vector<at::Tensor> found = interpreter_of(graph)(frozen(graph, weights, {}), inputs);
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
        ASSERT_EQ(shape_of(found[i]), expected[i].shape());
        EXPECT_LT(largest_gap(found[i], to_torch(expected[i])), 1e-3) << graph.outputs[i].first;
        EXPECT_GT(found[i].abs().max().item<double>(), 0.01) << graph.outputs[i].first;
    }
}

TEST(AgreesWithOpenCv, OnLttGan) {
    const Weights weights = shipped("lttgan");
    const LttGanLayout layout = LttGanLayout::of(weights);
    expect_agreement(lttgan_graph(layout, layout.max_forks), weights);
    expect_agreement(lttgan_pair_graph(layout, 2), weights);
}

TEST(AgreesWithOpenCv, OnTheDenoiser) {
    const Weights weights = shipped("atddpm");
    expect_agreement(denoiser_graph(DenoiserLayout::of(weights), 2), weights);
}

TEST(AgreesWithOpenCv, OnTheDetector) {
    const Weights weights = shipped("detector");
    expect_agreement(detector_graph(DetectorLayout::of(weights), {2, 3, 64, 96}), weights);
}

TEST(AgreesWithOpenCv, OnTheRecogniser) { expect_agreement(recognise::dlib_graph(2), shipped("dlib"), 128, 128); }

TEST(AgreesWithOpenCv, OnThePriorItsDiscriminatorAndTheCritic) {
    const PriorLayout layout = prior_layout(32, Build::tiny);
    const std::vector<Shape> views{{2, 3, 32, 32}, {2, 12, 16, 16}, {2, 16, 8, 8}};
    for (const Graph& graph : {mixing_prior_graph(layout, 4), discriminator_graph(layout, 8),
                               critic_graph(critic_layout(Build::tiny), views)}) {
        expect_agreement(graph, stirred(graph));
    }
}

TEST(Interpreter, InBf16KeepsThePictureItselfInFp32) {
    const Weights weights = shipped("lttgan");
    const Graph graph = lttgan_graph(LttGanLayout::of(weights), 0);
    const Tensors tensors = frozen(graph, weights, {});
    const at::Tensor exact = interpreter_of(graph)(tensors, patterns_for(graph))[0];
    const at::Tensor quick = interpreter_of(graph, at::kBFloat16)(tensors, patterns_for(graph))[0];
    EXPECT_EQ(quick.scalar_type(), at::kFloat);
    EXPECT_THAT((quick - exact).abs().mean().item<double>(), testing::AllOf(testing::Gt(1e-5), testing::Lt(5e-3)));
}

TEST(Interpreter, GivesTheGradientThatFiniteDifferencesDo) {
    for (const Graph& graph : {lttgan_pair_graph(lttgan_layout(prior_layout(32, Build::tiny), 2), 2),
                               denoiser_graph(denoiser_layout(32, Build::tiny), 2)}) {
        const Parameters parameters(stirred(graph), at::kCPU, Parameters::Use::learned);
        Interpreter interpreter = interpreter_of(graph);
        const auto loss = [&] { return interpreter(parameters.tensors(), patterns_for(graph))[0].square().mean(); };
        const at::Tensor gradient = parameters.gradient(loss());
        constexpr double length = 1e-3;
        parameters.flat().add_(gradient / gradient.norm(), length);
        const auto ahead = loss().item<double>();
        parameters.flat().sub_(gradient / gradient.norm(), 2 * length);
        EXPECT_NEAR((ahead - loss().item<double>()) / (2 * length) / gradient.norm().item<double>(), 1, 0.01);
    }
}

TEST(Interpreter, ItsOwnSecondDerivativeIsLibtorchs) {
    const Graph graph = discriminator_graph(prior_layout(32, Build::tiny), 4);
    const Parameters parameters(stirred(graph), at::kCPU, Parameters::Use::learned);
    const auto gradient = [&](Interpreter::Derivatives derivatives) {
        const at::Tensor pictures = patterns_for(graph)[0].requires_grad_();
        const at::Tensor scores = interpreter_of(graph, at::kFloat, derivatives)(parameters.tensors(), {pictures})[0];
        return parameters.gradient(100 * r1_penalty(scores, pictures) + scores.mean());
    };
    const at::Tensor expected = gradient(Interpreter::Derivatives::once);
    EXPECT_LT(largest_gap(gradient(Interpreter::Derivatives::twice), expected),
              1e-4 * expected.abs().max().item<double>());
}

}  // namespace
}  // namespace unshimmer::train
