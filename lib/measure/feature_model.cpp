#include "lib/measure/feature_model.hpp"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "lib/imaging/pixels.hpp"

namespace unshimmer::measure {

namespace {

constexpr int inception_side_px = 299;

cv::Size input_size(const network::OnnxModel& model) {
    const network::Shape shape = model.inputs().size() == 1 ? model.inputs()[0].shape : network::Shape{};
    if (shape.size() != 4 || shape[0] > 1 || shape[1] != 3) {
        throw std::runtime_error(fmt::format("{}: {}; a feature network takes one picture, 1 x 3 x H x W",
                                             model.source(), model.signature()));
    }
    return {shape[3] > 0 ? shape[3] : inception_side_px, shape[2] > 0 ? shape[2] : inception_side_px};
}

}  // namespace

FeatureModel::FeatureModel(const std::filesystem::path& path, double mean, double scale, network::Backend backend)
    : FeatureModel(network::OnnxModel(path), mean, scale, backend) {}

FeatureModel::FeatureModel(const network::OnnxModel& model, double mean, double scale, network::Backend backend)
    : size_(input_size(model)),
      scale_(scale),
      shift_(-mean * scale),
      network_(model, {network::test_pattern({1, 3, size_.height, size_.width}, shift_ + scale / 2, scale / 2)},
               backend) {}

cv::Mat FeatureModel::operator()(const cv::Mat& picture) const {
    cv::Mat resized;
    cv::resize(imaging::converted(picture, CV_32FC3), resized, size_);
    return network_.run({network::to_tensor(resized, scale_, shift_)}).front().row();
}

}  // namespace unshimmer::measure
