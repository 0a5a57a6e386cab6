#include "lib/restore/onnx_restorer.hpp"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>
#include <stdexcept>

namespace unshimmer::restore {

using network::OnnxModel;
using network::Shape;
using network::Tensor;

namespace {

[[noreturn]] void refuse(const OnnxModel& model) {
    throw std::runtime_error(
        fmt::format("{}: {}; a restorer takes 1 x 3 x H x W, and at most one more number, and gives N x 3 x H x W",
                    model.source(), model.signature()));
}

std::vector<Tensor> probe_for(const OnnxModel& model, const OnnxRestorer::Settings& settings) {
    const std::vector<OnnxModel::Port>& inputs = model.inputs();
    if (inputs.empty() || inputs.size() > 2) refuse(model);
    const auto picture = inputs[0].fitted({1, 3, -1, -1}, settings.size_px);
    if (!picture) refuse(model);
    std::vector<Tensor> probe{
        network::test_pattern(*picture, (127.5 - settings.mean) / settings.scale, 127.5 / settings.scale)};
    if (inputs.size() == 2) {
        const auto number = inputs[1].fitted(Shape(inputs[1].shape.size(), 1));
        if (!number) refuse(model);
        probe.emplace_back(*number, static_cast<float>(settings.fidelity));
    }
    return probe;
}

cv::Mat reordered(const cv::Mat& picture, bool swap_red_and_blue) {
    if (!swap_red_and_blue) return picture;
    cv::Mat swapped;
    cv::cvtColor(picture, swapped, cv::COLOR_RGB2BGR);
    return swapped;
}

}  // namespace

OnnxRestorer::OnnxRestorer(const std::filesystem::path& path, const Settings& settings, network::Backend backend)
    : OnnxRestorer(OnnxModel(path), settings, backend) {}

OnnxRestorer::OnnxRestorer(const OnnxModel& model, const Settings& settings, network::Backend backend)
    : settings_(settings), probe_(probe_for(model, settings)), network_(model, probe_, backend) {
    const Shape output = network_.run(probe_)[0].shape();
    if (output.size() != 4 || output[1] != 3) refuse(model);
}

Ensemble OnnxRestorer::restore(const cv::Mat& degraded) const {
    const double mean = settings_.mean, scale = settings_.scale;
    std::vector<Tensor> inputs = probe_;
    inputs[0] = network::to_tensor(reordered(degraded, settings_.bgr), 255 / scale, -mean / scale);
    Ensemble results = ensemble_of(network_.run(inputs)[0], scale / 255, mean / 255);
    for (cv::Mat& result : results) result = reordered(result, settings_.bgr);
    return results;
}

}  // namespace unshimmer::restore
