#include "nodes/recognise/embedder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <stdexcept>

#include "nodes/files/sha256.hpp"
#include "nodes/imaging/pixels.hpp"
#include "nodes/imaging/warp.hpp"
#include "nodes/network/catalogue.hpp"
#include "nodes/recognise/blur.hpp"
#include "nodes/recognise/dlib_resnet.hpp"
#include "nodes/recognise/shipped.hpp"

namespace unshimmer::recognise {

namespace {

constexpr int chips_in_signature = 4;

cv::Mat mirrored(const cv::Mat& chip) {
    cv::Mat result;
    cv::flip(chip, result, 1);
    return result;
}

std::vector<float> mean_of(const std::vector<float>& a, const std::vector<float>& b) {
    std::vector<float> result(a.size());
    std::ranges::transform(a, b, result.begin(), [](float x, float y) { return (x + y) / 2; });
    return result;
}

/// A model that is fed in another way gives other descriptors, so the feeding is part of what it is.
Recogniser recogniser_in(const std::filesystem::path& file, const Feeding& feeding) {
    return {file.filename().string(),
            files::sha256(fmt::format("{} {} {} {:.6g} {:.6g} {}", files::sha256_of_file(file),
                                      static_cast<int>(feeding.layout), feeding.side, feeding.mean, feeding.scale,
                                      feeding.bgr))};
}

}  // namespace

Embedder::Embedder(const std::string& model, network::Backend backend, const Feeding& feeding)
    : model_(load(model, backend, feeding)) {}

Embedder::Model Embedder::load(const std::string& model, network::Backend backend, Feeding feeding) {
    const std::filesystem::path file = network::find_model(model);
    if (std::filesystem::equivalent(file, network::find_model(default_recogniser))) {
        return {shipped_recogniser(),
                {imaging::Template::dlib, dlib_side, 0, 1},
                chips_in_signature,
                {dlib_graph(chips_in_signature), network::read_safetensors(file), backend}};
    }
    const network::OnnxModel onnx(file);
    const auto shape = onnx.inputs().size() == 1 ? onnx.inputs()[0].fitted({1, 3, -1, -1}, feeding.side) : std::nullopt;
    const auto is_vector = [](const network::Shape& output) {
        return std::ranges::count_if(output, [](int side) { return side > 1; }) <= 1;
    };
    if (!shape || (*shape)[2] != (*shape)[3] || !is_vector(onnx.outputs().at(0).shape)) {
        throw std::runtime_error(
            fmt::format("{}: {}; a recogniser takes one square picture (1 x 3 x N x N) and gives "
                        "one vector",
                        file.string(), onnx.signature()));
    }
    feeding.side = (*shape)[2];
    const auto probe = network::test_pattern(*shape, (127.5 - feeding.mean) * feeding.scale, 127.5 * feeding.scale);
    return {recogniser_in(file, feeding), feeding, 1, {onnx, {probe}, backend}};
}

std::vector<std::vector<float>> Embedder::describe(std::span<const cv::Mat> chips) const {
    const Feeding& feeding = model_.feeding;
    std::vector<std::vector<float>> descriptors;
    while (descriptors.size() < chips.size()) {
        const std::size_t count = std::min<std::size_t>(model_.batch, chips.size() - descriptors.size());
        network::Tensor batch({model_.batch, 3, feeding.side, feeding.side}, 0.0F);
        for (std::size_t i = 0; i < count; ++i) {
            std::array<cv::Mat, 3> planes;
            cv::split(chips[descriptors.size() + i], planes.data());
            for (int c = 0; c < 3; ++c) {
                planes[feeding.bgr ? 2 - c : c].convertTo(batch.plane(i, c), CV_32F, 255 * feeding.scale,
                                                          -feeding.mean * feeding.scale);
            }
        }
        const cv::Mat rows = model_.network.run({batch}).at(0).row().reshape(1, model_.batch);
        if (!cv::checkRange(rows)) throw std::runtime_error(recogniser().name + ": gave a number that is not finite");
        for (std::size_t i = 0; i < count; ++i) descriptors.emplace_back(rows.row(i));
    }
    return descriptors;
}

Signature Embedder::signature(const cv::Mat& picture, const imaging::Landmarks& landmarks) const {
    const int side = model_.feeding.side;
    const imaging::Landmarks layout = imaging::template_points(model_.feeding.layout, side);
    cv::Mat chip = imaging::warp(picture, imaging::similarity(landmarks, layout), {side, side});
    chip = imaging::converted(imaging::clamped(chip * imaging::exposure_gain(chip)), CV_32FC3);
    const cv::Mat soft = imaging::blurred(chip, softening * imaging::eye_distance(layout));
    const auto outputs = describe(std::array{chip, mirrored(chip), soft, mirrored(soft)});
    return {mean_of(outputs[0], outputs[1]), mean_of(outputs[2], outputs[3]), estimate_blur(picture, landmarks)};
}

}  // namespace unshimmer::recognise
