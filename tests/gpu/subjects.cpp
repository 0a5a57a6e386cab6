#include "tests/gpu/subjects.hpp"

#include <cmath>
#include <opencv2/core.hpp>

#include "lib/network/models/denoiser.hpp"
#include "lib/network/models/detector.hpp"
#include "lib/network/models/lttgan.hpp"
#include "lib/network/models/untrained.hpp"
#include "lib/network/store/catalogue.hpp"
#include "lib/recognise/describe/dlib_resnet.hpp"
#include "lib/restore/ensemble.hpp"

namespace unshimmer::test {

using namespace network;

namespace {

/// The shipped weights of this name, or else ones for `stand_in` that keep its values near their input's size.
Weights weights_for(const std::string& model, const Graph& stand_in) {
    const std::filesystem::path file = shipped_models_folder() / (model + ".safetensors");
    if (exists(file)) return read_safetensors(file);
    Weights weights{"random"};
    cv::RNG random(1);
    for (const Term& term : stand_in.terms()) {
        if (term->operation != Operation::parameter) continue;
        const bool is_filter = term->name.ends_with("weight");
        const double deviation = is_filter ? 0.5 * std::sqrt(1.0 * term.side(0) / count_of(term.shape())) : 0.1;
        random.fill((weights.tensors[term->name] = Tensor(term.shape())).row(), cv::RNG::NORMAL, 0, deviation);
    }
    return weights;
}

Subject lttgan(const std::string& model, int size_px, int faces, bool summarised) {
    Weights weights = weights_for(model, lttgan_graph(lttgan_layout(prior_layout(size_px), 3), 3));
    Graph graph = lttgan_graph(LttGanLayout::of(weights), 3, faces);
    if (summarised) graph.outputs[0].second = restore::summary_of(graph.outputs[0].second, faces);
    return {graph, std::move(weights), {test_pattern(graph.inputs[0].shape())}};
}

Subject denoiser(const std::string& model, int size_px) {
    Weights weights = weights_for(model, denoiser_graph(denoiser_layout(size_px)));
    const Graph graph = denoiser_graph(DenoiserLayout::of(weights), 2);
    const Shape& pictures = graph.inputs[0].shape();
    const Tensor sigma({2, 1}, std::vector{0.01F, 9.5F});  // the least and the most of the default steps
    return {graph, std::move(weights), {test_pattern(pictures, 0, -1), test_pattern(pictures), sigma}};
}

Subject detector() {
    const Shape tile{1, 3, 128, 256};
    Weights weights = read_safetensors(find_model("detector-2"));
    return {detector_graph(DetectorLayout::of(weights), tile), weights, {test_pattern(tile)}};
}

Subject recogniser() {
    const Graph graph = recognise::dlib_feature_graph(4);
    return {graph, weights_for("dlib", graph), {test_pattern(graph.inputs[0].shape(), 127.5, 127.5)}};
}

}  // namespace

std::vector<std::string> subject_names() {
    return {"detector", "recogniser", "denoiser", "denoiser_256", "lttgan", "lttgan_256"};
}

Subject subject(const std::string& name) {
    if (name == "detector") return detector();
    if (name == "recogniser") return recogniser();
    if (name == "denoiser") return denoiser("atddpm", 128);
    if (name == "denoiser_256") return denoiser("atddpm-256", 256);
    if (name == "lttgan") return lttgan("lttgan", 128, 1, false);
    return lttgan("lttgan-256", 256, 2, true);
}

std::string model_file(const std::string& name, const TemporaryFolder& folder) {
    const Weights weights = subject(name).weights;
    if (weights.source != "random") return weights.source;
    return folder.write(name + ".safetensors", to_safetensors(weights, Storage::fp32));
}

std::filesystem::path tree_file(const std::string& path) {
    return (shipped_models_folder() / "../../.." / path).lexically_normal();
}

}  // namespace unshimmer::test
