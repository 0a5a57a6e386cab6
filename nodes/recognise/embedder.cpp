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

namespace unshimmer::recognise {

namespace {

/// dlib's descriptor is steadier, under blur and ringing alike, with a share of a softened copy's in it.
constexpr double softening = 0.095;  // the Gaussian's deviation, in eye distances
constexpr double softened_share = 0.3;
constexpr int dlib_views = 4;

cv::Mat mirrored(const cv::Mat& chip) {
    cv::Mat result;
    cv::flip(chip, result, 1);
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
        // The fingerprint rests on dlib's own file, so galleries outlast any change in how that is converted.
        const std::filesystem::path head_file = network::find_model("dlib-head");
        const network::Weights head = network::read_safetensors(head_file);
        const auto build = [](const std::vector<network::Shape>& shapes) { return dlib_feature_graph(shapes[0][0]); };
        const auto probe = network::test_pattern({dlib_views, 3, dlib_side, dlib_side}, 127.5, 127.5);
        return {{default_recogniser, files::sha256(UNSHIMMER_DLIB_SHA256 + files::sha256_of_file(head_file))},
                dlib_feeding,
                {build, network::read_safetensors(file), backend, {probe}, faces_per_pass},
                head.at("weight").row().reshape(1, head.side("weight", 0)).clone(),
                head.at("bias").row().clone()};
    }
    const network::OnnxModel onnx(file);
    feeding.side = input_side(onnx, feeding.side);
    const network::Shape shape{1, 3, feeding.side, feeding.side};
    const auto probe = network::test_pattern(shape, (127.5 - feeding.mean) * feeding.scale, 127.5 * feeding.scale);
    return {recogniser_in(file, feeding), feeding, {onnx, {probe}, backend}};
}

cv::Mat Embedder::outputs_for(std::span<const cv::Mat> chips) const {
    const network::Tensor outputs = model_.network.run({batch_of(chips, model_.feeding)}).at(0);
    if (!cv::checkRange(outputs.row()))
        throw std::runtime_error(recogniser().name + ": gave a number that is not finite");
    return outputs.row().reshape(1, static_cast<int>(chips.size())).clone();
}

std::vector<float> Embedder::plain_descriptor(const cv::Mat& chip) const {
    return cv::Mat((outputs_for({&chip, 1}) + outputs_for(std::array{mirrored(chip)})) / 2);
}

std::vector<float> Embedder::headed_descriptor(const cv::Mat& chip, double eye_distance_px) const {
    const cv::Mat soft = imaging::to_srgb(imaging::blurred(imaging::to_linear(chip), softening * eye_distance_px));
    const cv::Mat rows = outputs_for(std::array<cv::Mat, dlib_views>{chip, mirrored(chip), soft, mirrored(soft)});
    const cv::Mat mean =
        (rows.row(0) + rows.row(1)) * ((1 - softened_share) / 2) + (rows.row(2) + rows.row(3)) * (softened_share / 2);
    std::vector<float> descriptor = model_.head_bias;
    for (int i = 0; i < model_.head_weight.rows; ++i) {
        descriptor[i] += static_cast<float>(model_.head_weight.row(i).dot(mean));
    }
    return descriptor;
}

Signature Embedder::signature(const cv::Mat& picture, const imaging::Landmarks& landmarks) const {
    const int side = model_.feeding.side;
    const imaging::Landmarks layout = imaging::template_points(model_.feeding.layout, side);
    cv::Mat chip = imaging::warp(picture, imaging::similarity(landmarks, layout), {side, side});
    chip = imaging::converted(imaging::clamped(chip * imaging::exposure_gain(chip)), CV_32FC3);
    return {
        model_.head_weight.empty() ? plain_descriptor(chip) : headed_descriptor(chip, imaging::eye_distance(layout)),
        estimate_blur(picture, landmarks)};
}

}  // namespace unshimmer::recognise
