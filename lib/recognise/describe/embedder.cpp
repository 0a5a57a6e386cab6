#include "lib/recognise/describe/embedder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <future>
#include <opencv2/core.hpp>
#include <stdexcept>

#include "lib/files/sha256.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/network/run/network.hpp"
#include "lib/network/store/catalogue.hpp"
#include "lib/recognise/describe/blur.hpp"
#include "lib/recognise/describe/student.hpp"

// What is done here decides the descriptors in stored galleries, and no fingerprint covers it: change none of it.
namespace unshimmer::recognise {

namespace {

namespace fs = std::filesystem;
using Model = Embedder::Model;

/// dlib's descriptor is steadier, under blur and ringing alike, with a share of a softened copy's in it.
constexpr double softening = 0.095;  // the Gaussian's deviation, in eye distances
constexpr double softened_share = 0.3;

cv::Mat mirrored(const cv::Mat& chip) {
    cv::Mat result;
    cv::flip(chip, result, 1);
    return result;
}

/// A row for each chip.
cv::Mat outputs_for(const network::Network& network, std::span<const cv::Mat> chips, const Feeding& feeding) {
    return network.run({batch_of(chips, feeding)}).at(0).row().reshape(1, static_cast<int>(chips.size())).clone();
}

network::Network on_dlib_chips(network::Graph (*graph)(int), const network::Weights& weights, int views,
                               network::Backend backend) {
    const auto build = [graph](const std::vector<network::Shape>& shapes) { return graph(shapes[0][0]); };
    const auto probe = network::test_pattern({views, 3, dlib_side, dlib_side}, 127.5, 127.5);
    return {build, weights, backend, {probe}, Embedder::faces_per_pass};
}

Model load_dlib(network::Backend backend) {
    const fs::path head_file = network::find_model("dlib-head");
    const network::Weights head = network::read_safetensors(head_file);
    const network::Network resnet =
        on_dlib_chips(dlib_feature_graph, network::read_safetensors(network::find_model("dlib")), 4, backend);
    const cv::Mat weight = head.at("weight").row().reshape(1, head.side("weight", 0)).clone();
    const auto describe = [resnet, weight, bias = head.at("bias").row().clone()](const cv::Mat& chip) {
        const double eyes_px = imaging::eye_distance(imaging::template_points(dlib_feeding.layout, dlib_side));
        const cv::Mat soft = imaging::to_srgb(imaging::blurred(imaging::to_linear(chip), softening * eyes_px));
        const cv::Mat rows = outputs_for(resnet, std::array{chip, mirrored(chip), soft, mirrored(soft)}, dlib_feeding);
        const cv::Mat mean = (rows.row(0) + rows.row(1)) * ((1 - softened_share) / 2) +
                             (rows.row(2) + rows.row(3)) * (softened_share / 2);
        cv::Mat1f descriptor = bias.clone();
        for (int i = 0; i < weight.rows; ++i) descriptor(i) += static_cast<float>(weight.row(i).dot(mean));
        return descriptor;
    };
    // The fingerprint rests on dlib's own file, so galleries outlast any change in how that is converted.
    return {{"dlib", files::sha256(UNSHIMMER_DLIB_SHA256 + files::sha256_of_file(head_file))},
            dlib_feeding,
            resnet.backend(),
            {"dlib", "dlib-head"},
            describe};
}

/// The last of dlib's values is a constant, and is left out.
Model joined(Model own, const Model& dlib, float weight) {
    own.recogniser.fingerprint = files::sha256(own.recogniser.fingerprint + dlib.recogniser.fingerprint);
    own.parts.insert(own.parts.end(), dlib.parts.begin(), dlib.parts.end());
    own.describe = [first = own.describe, second = dlib.describe, weight](const cv::Mat& chip) {
        const cv::Mat dlibs = second(chip);
        cv::Mat both;
        cv::hconcat(first(chip), dlibs.colRange(0, dlibs.cols - 1) * weight, both);
        return both;
    };
    return own;
}

Model load_student(const fs::path& file, const std::string& name, network::Backend backend) {
    const network::Weights weights = network::read_safetensors(file);
    weights.expect(student_mark, "a recogniser");
    const float weight = weights.contains(dlib_weight_name) ? weights.at(dlib_weight_name).row().at<float>(0) : 0;
    auto dlib = std::async(weight == 0 ? std::launch::deferred : std::launch::async, load_dlib, backend);
    const network::Network student = on_dlib_chips(student_graph, weights, 2, backend);
    const auto describe = [student](const cv::Mat& chip) {
        const cv::Mat rows = outputs_for(student, std::array{chip, mirrored(chip)}, dlib_feeding);
        return cv::Mat((rows.row(0) + rows.row(1)) / 2);
    };
    Model own{{name, files::sha256_of_file(file)}, dlib_feeding, student.backend(), {name}, describe};
    return weight == 0 ? own : joined(std::move(own), dlib.get(), weight);
}

Model load_onnx(const fs::path& file, const std::string& name, network::Backend backend, Feeding feeding) {
    const network::OnnxModel onnx(file);
    feeding.side = input_side(onnx, feeding.side);
    const network::Shape shape{1, 3, feeding.side, feeding.side};
    const auto probe = network::test_pattern(shape, (127.5 - feeding.mean) * feeding.scale, 127.5 * feeding.scale);
    const network::Network network(onnx, {probe}, backend);
    const auto describe = [network, feeding](const cv::Mat& chip) {
        return cv::Mat((outputs_for(network, std::array{chip}, feeding) +
                        outputs_for(network, std::array{mirrored(chip)}, feeding)) /
                       2);
    };
    // A model that is fed in another way gives other descriptors, so the feeding is part of what it is.
    const std::string fed =
        fmt::format("{} {} {} {:.6g} {:.6g} {}", files::sha256_of_file(file), static_cast<int>(feeding.layout),
                    feeding.side, feeding.mean, feeding.scale, feeding.bgr);
    return {{name, files::sha256(fed)}, feeding, network.backend(), {name}, describe};
}

/// Its name in the catalogue, or else its absolute path.
std::string name_of(const fs::path& file) {
    for (const network::Model& known : network::read_catalogue()) {
        if (std::error_code absent; fs::equivalent(file, known.path(), absent)) return known.name;
    }
    return fs::canonical(file);
}

Model load(const std::string& model, network::Backend backend, const Feeding& feeding) {
    const fs::path file = network::find_model(model);
    const std::string name = name_of(file);
    if (name == "dlib") return load_dlib(backend);
    return file.extension() == ".safetensors" ? load_student(file, name, backend)
                                              : load_onnx(file, name, backend, feeding);
}

}  // namespace

Embedder::Embedder(const std::string& model, network::Backend backend, const Feeding& feeding)
    : model_(load(model, backend, feeding)) {}

Signature Embedder::signature(const cv::Mat& picture, const imaging::Landmarks& landmarks) const {
    const int side = model_.feeding.side;
    const imaging::Landmarks layout = imaging::template_points(model_.feeding.layout, side);
    cv::Mat chip = imaging::warp(picture, imaging::similarity(landmarks, layout), {side, side});
    chip = imaging::converted(imaging::clamped(chip * imaging::exposure_gain(chip)), CV_32FC3);
    const cv::Mat descriptor = model_.describe(chip);
    if (!cv::checkRange(descriptor)) throw std::runtime_error(recogniser().name + ": gave a number that is not finite");
    return {descriptor, estimate_blur(picture, landmarks)};
}

std::string model_of(const Recogniser& maker) {
    for (const network::Model& known : network::read_catalogue()) {
        if (maker.name == known.name || maker.name == known.file) return known.name;
    }
    std::error_code unreachable;
    return fs::is_regular_file(maker.name, unreachable) ? maker.name : default_recogniser;
}

}  // namespace unshimmer::recognise
