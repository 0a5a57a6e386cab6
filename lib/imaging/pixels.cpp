#include "lib/imaging/pixels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <span>
#include <stdexcept>

#include "lib/imaging/vectorised.hpp"

namespace unshimmer::imaging {

namespace {

/// In this order, NaN becomes 0.
float within_0_and_1(float value) { return std::min(std::max(0.0F, value), 1.0F); }

UNSHIMMER_VECTORISED void clamp(std::span<const float> values, float* result) {
    std::ranges::transform(values, result, within_0_and_1);
}

UNSHIMMER_VECTORISED void interpolate(const float* __restrict table, int steps, std::span<float> values) {
    for (float& value : values) {
        const float place = within_0_and_1(value) * steps;
        const int below = int(place);
        value = table[below] + (place - below) * (table[below + 1] - table[below]);
    }
}

/// A function on 0 to 1, interpolated from a table: several times as fast as `pow`.
class Curve {
public:
    explicit Curve(double (*function)(double)) {
        for (std::size_t i = 0; i < table_.size(); ++i) table_[i] = function(double(i) / steps);
    }

    /// Replaces every value of a continuous float picture.
    void apply(cv::Mat& picture) const {
        interpolate(table_.data(), steps, {picture.ptr<float>(), picture.total() * picture.channels()});
    }

private:
    static constexpr int steps = 2048;
    std::array<float, steps + 2> table_{};
};

}  // namespace

double white_of(int depth) { return depth == CV_8U ? 255 : depth == CV_16U ? 65535 : 1; }

cv::Mat converted(const cv::Mat& picture, int type) {
    const int depth = CV_MAT_DEPTH(type), channels = CV_MAT_CN(type);
    const auto at_depth = [](const cv::Mat& from, int wanted) {
        if (from.depth() == wanted) return from;
        cv::Mat to;
        from.convertTo(to, wanted, white_of(wanted) / white_of(from.depth()));
        return to;
    };
    if (picture.channels() == channels) return at_depth(picture, depth);

    // The finer depth does the mixing, so that there is one rounding.
    cv::Mat mixed;
    cv::cvtColor(at_depth(picture, std::max(depth, picture.depth())), mixed,
                 channels == 1 ? cv::COLOR_RGB2GRAY : cv::COLOR_GRAY2RGB);
    return at_depth(mixed, depth);
}

cv::Mat to_float(const cv::Mat& picture) { return converted(picture, CV_32FC(picture.channels())); }

cv::Mat checked_crop(const cv::Mat& crop) {
    const auto refuse = [](const std::string& fault) {
        throw std::invalid_argument("an earlier node gave a `crop` " + fault +
                                    "; it must be RGB floats from 0 to 1, as `align` makes it");
    };
    if (crop.type() != CV_32FC3) refuse("of type " + cv::typeToString(crop.type()));
    const double mean = cv::mean(crop.reshape(1))[0];
    if (std::isnan(mean) || mean < -0.1 || mean > 2) refuse(cv::format("whose mean is %.3g", mean));
    return crop;
}

cv::Mat luma(const cv::Mat& picture) { return converted(picture, CV_32FC1); }

cv::Mat clamped(const cv::Mat& picture) {
    CV_Assert(picture.depth() == CV_32F);
    cv::Mat result(picture.size(), picture.type());
    const std::size_t length = std::size_t(picture.cols) * picture.channels();
    for (int y = 0; y < picture.rows; ++y) clamp({picture.ptr<float>(y), length}, result.ptr<float>(y));
    return result;
}

cv::Mat to_linear(const cv::Mat& picture) {
    static const Curve decode([](double v) { return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4); });
    cv::Mat result;
    if (picture.depth() == CV_8U) {
        static const cv::Mat of_each_byte = [] {
            cv::Mat1f bytes(1, 256);
            std::iota(bytes.begin(), bytes.end(), 0.0F);
            return to_linear(bytes / 255);
        }();
        cv::LUT(picture, of_each_byte, result);
        return result;
    }
    picture.convertTo(result, CV_32F, 1 / white_of(picture.depth()));
    decode.apply(result);
    return result;
}

cv::Mat to_srgb(const cv::Mat& linear) {
    // The curve is steep near black, and nearly straight as a function of the square root.
    static const Curve encode([](double root) {
        return root * root <= 0.0031308 ? 12.92 * root * root : 1.055 * std::pow(root, 2 / 2.4) - 0.055;
    });
    cv::Mat result = clamped(linear);
    cv::sqrt(result, result);
    encode.apply(result);
    return result;
}

double exposure_gain(const cv::Mat& picture) {
    constexpr int samples = 48;
    constexpr double highlights = 0.995, wanted = 0.5, most = 128;
    cv::Mat sample;
    cv::resize(picture, sample, {samples, samples}, 0, 0, cv::INTER_NEAREST);
    sample = to_float(sample).reshape(1);
    if (cv::countNonZero(sample < wanted) < 0.99 * double(sample.total())) return 1;  // counting is far quicker
    return wanted / std::clamp<double>(quantile(sample, highlights), wanted / most, wanted);
}

float quantile(const cv::Mat& values, double share) {
    cv::Mat copy = values.clone();
    const auto count = std::ptrdiff_t(copy.total()) * copy.channels();
    float* const first = copy.ptr<float>();
    float* const wanted = first + std::lround(share * double(count - 1));
    std::nth_element(first, wanted, first + count);
    return *wanted;
}

}  // namespace unshimmer::imaging
