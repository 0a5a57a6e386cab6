// Developer's tool: `fit_head FOLDER SAFETENSORS` fits share/models/dlib-head.safetensors to a folder of portraits.
// They need no names. share/models/dlib.md has the method.

#include <fmt/format.h>

#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <set>

#include "lib/face/scan.hpp"
#include "lib/files/file.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/network/run/network.hpp"
#include "lib/network/store/catalogue.hpp"
#include "lib/recognise/describe/dlib_resnet.hpp"
#include "lib/recognise/describe/feeding.hpp"

namespace unshimmer::recognise {
namespace {

using imaging::blurred;

constexpr int spoiled_copies = 3;
constexpr int directions = 72;     // dlib's descriptors hardly vary in the others
constexpr double own_share = 0.4;  // of dlib's descriptor, beside the estimate of the sharp face's
constexpr double whitening = 0.3;  // the power of each direction's variance that it is divided by
constexpr double constant = 1.5;   // a last element: 0 compares directions alone, and a large one distances alone

/// Faces are spoiled on a small canvas, with this many pixels between the eyes.
constexpr int canvas = 80;
constexpr double eyes_px = 20;

imaging::Landmarks on_chip() { return imaging::template_points(imaging::Template::dlib, dlib_side); }

imaging::Landmarks on_canvas() {
    const int side = cvRound(dlib_side * eyes_px / imaging::eye_distance(on_chip()));
    const double margin = (canvas - side) / 2.0;
    return imaging::transformed(imaging::shifting({margin, margin}),
                                imaging::template_points(imaging::Template::dlib, side));
}

cv::Mat cut(const cv::Mat& picture, const imaging::Landmarks& from, const imaging::Landmarks& to, int side) {
    return imaging::clamped(imaging::warp(picture, imaging::similarity(from, to), {side, side}));
}

cv::Mat noise(int side, int type, double sigma, cv::RNG& random) {
    cv::Mat values(side, side, type);
    random.fill(values, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(sigma));
    return values;
}

cv::Mat bent(const cv::Mat& light, cv::RNG& random) {
    cv::Mat2f map;
    cv::resize(noise(random.uniform(4, 9), CV_32FC2, random.uniform(0.0, 0.055) * eyes_px, random), map, light.size(),
               0, 0, cv::INTER_CUBIC);
    map.forEach([](cv::Vec2f& to, const int* at) { to += cv::Vec2f(cv::Vec2i(at[1], at[0])); });
    cv::Mat result;
    cv::remap(light, result, map, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    return result;
}

/// A chip as turbulence leaves it, with or without fusing and deconvolving: bent, noisy, cut off at some frequency,
/// veiled or ringing below that, with duller colour, and framed amiss.
cv::Mat spoiled(const cv::Mat& light, cv::RNG& random) {
    const double sigma = random.uniform(0.05, 0.2) * eyes_px;
    const cv::Mat grain = noise(canvas, CV_32FC1, random.uniform(0.0, 0.03) * sigma * cv::mean(light)[1] * 3, random);
    cv::Mat sensed;
    cv::merge(std::vector{grain, grain, grain}, sensed);
    const cv::Mat once = blurred(sensed + bent(light, random), sigma);
    const cv::Mat twice = blurred(once, sigma);
    const cv::Mat passed = 3 * (once - twice) + blurred(twice, sigma);
    const cv::Mat seen = imaging::to_srgb(passed + random.uniform(-0.7, 0.5) * (passed - blurred(once, sigma * 1.5)));

    const cv::Mat colour = blurred(seen, random.uniform(0.3, 1.0) * sigma);
    const cv::Mat detail =
        imaging::converted(imaging::luma(seen), CV_32FC3) - imaging::converted(imaging::luma(colour), CV_32FC3);
    imaging::Landmarks found = on_canvas();
    const cv::Point2f shift(cv::Point2d(random.gaussian(0.2 * sigma), random.gaussian(0.2 * sigma)));
    for (cv::Point2f& point : found) {
        point += shift + cv::Point2f(cv::Point2d(random.gaussian(0.35 * sigma), random.gaussian(0.35 * sigma)));
    }
    cv::Mat chip = cut(colour + detail, found, on_chip(), dlib_side);
    if (random.uniform(0, 2) == 1) cv::flip(chip, chip, 1);
    return chip;
}

struct Samples {
    cv::Mat features;  ///< a row for each copy of each face
    cv::Mat sharp;     ///< for each of those rows, dlib's descriptor of the sharp face
};

Samples samples_from(const std::filesystem::path& folder) {
    const network::Backend backend = network::backend_for("auto");
    const face::Detector detector(face::load_scan("detector", backend));
    const network::Network resnet(dlib_feature_graph(1 + spoiled_copies),
                                  network::read_safetensors(network::find_model("dlib")), backend);
    Samples samples;
    cv::RNG random(1);
    for (const auto& file : std::set<std::filesystem::path>(std::filesystem::directory_iterator(folder), {})) {
        const cv::Mat picture = cv::imread(file, cv::IMREAD_COLOR_RGB);
        const auto faces = picture.empty() ? std::vector<face::Detection>() : detector.find(picture);
        if (faces.empty()) continue;
        std::vector chips{cut(picture, faces[0].landmarks, on_chip(), dlib_side)};
        const cv::Mat light = imaging::to_linear(cut(picture, faces[0].landmarks, on_canvas(), canvas));
        for (int i = 0; i < spoiled_copies; ++i) chips.push_back(spoiled(light, random));
        const cv::Mat rows = resnet.run({batch_of(chips, dlib_feeding)}).at(0).row().reshape(1, std::ssize(chips));
        samples.features.push_back(rows);
        samples.sharp.push_back(cv::repeat(rows.row(0).colRange(0, dlib_length), rows.rows, 1));
    }
    if (samples.features.empty()) throw std::runtime_error(folder.string() + ": has no pictures of faces");
    return samples;
}

/// Subtracts the mean row, and returns it.
cv::Mat centre(cv::Mat& rows) {
    cv::Mat mean;
    cv::reduce(rows, mean, 0, cv::REDUCE_AVG);
    for (int i = 0; i < rows.rows; ++i) rows.row(i) -= mean;
    return mean;
}

/// The W for which x W is closest to y. Earlier features are held back more, as they are many and know less.
cv::Mat ridge(const cv::Mat& x, const cv::Mat& y) {
    constexpr int last_stage = dlib_length + 256;
    cv::Mat gram;
    cv::gemm(x, x, 1, cv::noArray(), 0, gram, cv::GEMM_1_T);
    const auto floor = static_cast<float>(0.02 * cv::mean(gram.diag())[0]);
    for (int i = 0; i < gram.rows; ++i)
        gram.at<float>(i, i) += (i < last_stage ? 0.02F : 0.4F) * (gram.at<float>(i, i) + floor);
    cv::Mat weight;
    if (!cv::solve(gram, x.t() * y, weight, cv::DECOMP_CHOLESKY))
        throw std::runtime_error("the faces are too alike to fit");
    return weight;
}

/// Rows that take a centred descriptor to its main directions, partly whitened, with a mean square length of 1.
cv::Mat projection_for(const cv::Mat& descriptors) {
    const cv::PCA pca(descriptors, cv::noArray(), cv::PCA::DATA_AS_ROW, directions);
    cv::Mat gains;
    cv::pow(pca.eigenvalues, -whitening, gains);
    return cv::Mat::diag(gains / std::sqrt(gains.mul(gains).dot(pca.eigenvalues))) * pca.eigenvectors;
}

network::Weights head_for(Samples samples) {
    const cv::Mat mean = centre(samples.features);
    centre(samples.sharp);
    cv::Mat estimate = (1 - own_share) * ridge(samples.features, samples.sharp);
    estimate.rowRange(0, dlib_length).diag() += own_share;

    cv::Mat weight = projection_for(samples.sharp) * estimate.t();
    cv::Mat bias = -weight * mean.t();
    weight.push_back(cv::Mat(cv::Mat::zeros(1, weight.cols, CV_32F)));
    bias.push_back(static_cast<float>(constant));
    return {.tensors = {{"weight", {{weight.rows, weight.cols}, std::span(weight.ptr<float>(), weight.total())}},
                        {"bias", {{bias.rows}, std::span(bias.ptr<float>(), bias.total())}}}};
}

}  // namespace
}  // namespace unshimmer::recognise

int main(int count, char** arguments) {
    using namespace unshimmer;
    try {
        if (count != 3) throw std::runtime_error("usage: fit_head FOLDER SAFETENSORS");
        cv::setNumThreads(1);
        const network::Weights head = recognise::head_for(recognise::samples_from(arguments[1]));
        files::write_file(arguments[2], to_safetensors(head, network::Storage::fp16), files::Existing::replace);
    } catch (const std::exception& error) {
        fmt::print(stderr, "fit_head: {}\n", error.what());
        return 1;
    }
}
