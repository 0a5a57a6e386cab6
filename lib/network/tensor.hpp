#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <string>
#include <vector>

namespace unshimmer::network {

using Shape = std::vector<int>;

/// How many values a shape holds.
std::size_t count_of(const Shape& shape);

/// "1 x 3 x 128 x 128", with "?" for a side that is not fixed (a negative one).
std::string to_string(const Shape& shape);

/// Floats in row-major order. Pictures are laid out as batch, channel, row, column. Copies share their values.
class Tensor {
public:
    Tensor() = default;

    /// A tensor whose values are yet to be written.
    explicit Tensor(Shape shape);
    Tensor(Shape shape, std::span<const float> values);
    Tensor(Shape shape, float fill);

    const Shape& shape() const { return shape_; }
    std::span<float> values() { return {row_.ptr<float>(), row_.total()}; }
    std::span<const float> values() const { return {row_.ptr<float>(), row_.total()}; }

    /// All the values as one CV_32FC1 row that shares them, for OpenCV's arithmetic.
    const cv::Mat& row() const { return row_; }

    /// One channel of one picture of a batch, as a CV_32FC1 matrix that shares its values.
    cv::Mat plane(int item, int channel) const;

    Tensor reshaped(Shape shape) const;

private:
    Shape shape_;
    cv::Mat row_;
};

/// A batch of one picture, as `picture * scale + shift`. The defaults take 0..1 to -1..1.
Tensor to_tensor(const cv::Mat& picture, double scale = 2, double shift = -1);

/// The same as 1 x H x W x C.
Tensor to_channels_last(const cv::Mat& picture, double scale, double shift);

/// One picture of a batch, as `value * scale + shift` in floats. The defaults take -1..1 to 0..1.
cv::Mat to_picture(const Tensor& batch, int item = 0, double scale = 0.5, double shift = 0.5);

/// Smooth waves in `middle` +- 0.6 `reach`: a picture-like input on which to compare two ways of running a network.
Tensor test_pattern(const Shape& shape, float middle = 0, float reach = 1);

}  // namespace unshimmer::network
