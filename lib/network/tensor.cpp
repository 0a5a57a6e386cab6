#include "lib/network/tensor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <opencv2/core.hpp>
#include <stdexcept>

namespace unshimmer::network {

namespace {

void require_count(const Shape& shape, std::size_t count) {
    if (count_of(shape) != count) {
        throw std::invalid_argument(fmt::format("{} values do not make a tensor of {}", count, to_string(shape)));
    }
}

std::vector<cv::Mat> planes_of(const Tensor& batch, int item) {
    std::vector<cv::Mat> planes(batch.shape().at(1));
    for (int channel = 0; cv::Mat& plane : planes) plane = batch.plane(item, channel++);
    return planes;
}

}  // namespace

std::size_t count_of(const Shape& shape) {
    std::size_t count = 1;
    for (const int side : shape) {
        count *= side;
        if (side < 0 || count > std::numeric_limits<int>::max()) {
            throw std::invalid_argument(fmt::format("no tensor can be {}", to_string(shape)));
        }
    }
    return count;
}

std::string to_string(const Shape& shape) {
    std::string text;
    for (const int side : shape) text += (text.empty() ? "" : " x ") + (side < 0 ? "?" : std::to_string(side));
    return shape.empty() ? "a scalar" : text;
}

Tensor::Tensor(Shape shape) : shape_(std::move(shape)), row_(1, static_cast<int>(count_of(shape_)), CV_32F) {}

Tensor::Tensor(Shape shape, std::span<const float> values) : Tensor(std::move(shape)) {
    require_count(shape_, values.size());
    std::ranges::copy(values, row_.ptr<float>());
}

Tensor::Tensor(Shape shape, float fill) : Tensor(std::move(shape)) { std::ranges::fill(values(), fill); }

cv::Mat Tensor::plane(int item, int channel) const {
    CV_Assert(shape_.size() == 4);
    const int area = shape_[2] * shape_[3];
    const int start = (item * shape_[1] + channel) * area;
    return row_.colRange(start, start + area).reshape(1, shape_[2]);
}

Tensor Tensor::reshaped(Shape shape) const {
    require_count(shape, row_.total());
    Tensor result = *this;
    result.shape_ = std::move(shape);
    return result;
}

Tensor to_tensor(const cv::Mat& picture, double scale, double shift) {
    Tensor batch({1, picture.channels(), picture.rows, picture.cols});
    std::vector<cv::Mat> channels;
    cv::split(picture, channels);
    for (int channel = 0; cv::Mat& plane : planes_of(batch, 0))
        channels[channel++].convertTo(plane, CV_32F, scale, shift);
    return batch;
}

Tensor to_channels_last(const cv::Mat& picture, double scale, double shift) {
    Tensor batch({1, picture.rows, picture.cols, picture.channels()});
    picture.convertTo(batch.row().reshape(picture.channels(), picture.rows), CV_32F, scale, shift);
    return batch;
}

cv::Mat to_picture(const Tensor& batch, int item, double scale, double shift) {
    cv::Mat picture;
    cv::merge(planes_of(batch, item), picture);
    picture.convertTo(picture, CV_32F, scale, shift);
    return picture;
}

Tensor test_pattern(const Shape& shape, float middle, float reach) {
    Tensor pattern(shape);
    const int columns = shape.empty() ? 1 : shape.back();
    const int rows = shape.size() < 2 ? 1 : shape[shape.size() - 2];
    for (int index = 0; float& value : pattern.values()) {
        const int x = index % columns, y = index / columns % rows, plane = index / (columns * rows);
        value = middle + reach * 0.6F * std::sin(0.05F * x * (plane + 1)) * std::cos(0.07F * y + plane);
        ++index;
    }
    return pattern;
}

}  // namespace unshimmer::network
