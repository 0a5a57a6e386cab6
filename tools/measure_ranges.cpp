// Developer's tool: `measure_ranges SAFETENSORS FOLDER` adds to the weights of a detector or of LTT-GAN the ranges that
// let it run in int8. FOLDER holds pictures like those that the network will be given.

#include <fmt/format.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <set>

#include "lib/files/file.hpp"
#include "lib/network/builder/int8.hpp"
#include "lib/network/models/detector.hpp"
#include "lib/network/models/lttgan.hpp"

namespace unshimmer::network {
namespace {

constexpr int detector_px = 256;

/// Over the mean of the pictures' extremes. To cut off a rare value does less harm than to round all more coarsely.
constexpr double headroom = 1.3;

Graph graph_for(const Weights& weights) {
    if (weights.contains(DetectorLayout::mark))
        return detector_graph(DetectorLayout::of(weights), {1, 3, detector_px, detector_px});
    const LttGanLayout layout = LttGanLayout::of(weights);
    return lttgan_graph(layout, layout.max_forks);
}

Tensor read_picture(const std::filesystem::path& file, int side) {
    cv::Mat picture = cv::imread(file, cv::IMREAD_COLOR_RGB);
    if (picture.empty()) throw std::runtime_error(file.string() + ": is no picture");
    cv::resize(picture, picture, {side, side}, 0, 0, cv::INTER_AREA);
    return to_tensor(picture, 2.0 / 255);
}

void add_ranges(Weights& weights, const std::filesystem::path& folder) {
    const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(folder), {});
    if (files.empty()) throw std::runtime_error(folder.string() + ": is empty");
    const Graph whole = graph_for(weights);
    Graph tapped{whole.inputs};
    for (const auto& [name, input] : ranged_inputs(whole)) {
        tapped.outputs.emplace_back(name, input * 1);  // an output needs an operation of its own
        weights.tensors[name] = Tensor({2}, 0);
    }
    const Network network(tapped, weights, backend_for("fp32"));
    for (const std::filesystem::path& file : files) {
        for (int tap = 0; const Tensor& values : network.run({read_picture(file, whole.inputs[0].side(2))})) {
            const auto [least, greatest] = std::ranges::minmax(values.values());
            const std::span<float> range = weights.tensors[tapped.outputs[tap++].first].values();
            range[0] += least * headroom / files.size();
            range[1] += greatest * headroom / files.size();
        }
    }
}

}  // namespace
}  // namespace unshimmer::network

int main(int count, char** arguments) {
    using namespace unshimmer;
    try {
        if (count != 3) throw std::runtime_error("usage: measure_ranges SAFETENSORS FOLDER");
        network::Weights weights = network::read_safetensors(arguments[1]);
        network::add_ranges(weights, arguments[2]);
        files::write_file(arguments[1], to_safetensors(weights, network::Storage::fp16), files::Existing::replace);
    } catch (const std::exception& error) {
        fmt::print(stderr, "measure_ranges: {}\n", error.what());
        return 1;
    }
}
