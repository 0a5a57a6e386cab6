#include "lib/measure/niqe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <ranges>

namespace unshimmer::measure {

namespace {

constexpr int block_px = 96;
constexpr int feature_count = 36;

/// An asymmetric generalised Gaussian, fitted by its moments (Lasmar, Stitou and Berthoumieu 2009).
struct Fit {
    double shape, left_scale, right_scale;

    explicit Fit(const cv::Mat& values) {
        const cv::Mat below = cv::min(values, 0), above = cv::max(values, 0);
        const double left = cv::norm(below) / std::sqrt(cv::countNonZero(below));
        const double right = cv::norm(above) / std::sqrt(cv::countNonZero(above));
        const double skew = left / right;
        const double ratio = std::pow(cv::norm(values, cv::NORM_L1) / cv::norm(values), 2) / values.total();
        shape = shape_for(ratio * (std::pow(skew, 3) + 1) * (skew + 1) / std::pow(skew * skew + 1, 2));
        const double scale = std::sqrt(std::tgamma(1 / shape) / std::tgamma(3 / shape));
        left_scale = left * scale;
        right_scale = right * scale;
    }

    double mean() const { return (right_scale - left_scale) * std::tgamma(2 / shape) / std::tgamma(1 / shape); }

    /// The nearest in the authors' table, from 0.2 to 10 in steps of 0.001.
    static double shape_for(double moment_ratio) {
        const auto ratio_at = [](int thousandths) {
            const double x = 1000.0 / thousandths;
            return std::pow(std::tgamma(2 * x), 2) / (std::tgamma(x) * std::tgamma(3 * x));
        };
        const auto table = std::views::iota(200, 10001);
        const auto is_too_low = [&](int i) {
            return i < table.back() && (ratio_at(i) + ratio_at(i + 1)) / 2 < moment_ratio;
        };
        return *std::ranges::partition_point(table, is_too_low) / 1000.0;
    }
};

/// (x - local mean) / (local deviation + 1).
cv::Mat normalised(const cv::Mat& levels) {
    const auto local_mean = [](const cv::Mat& values) {
        cv::Mat mean;
        cv::GaussianBlur(values, mean, {7, 7}, 7.0 / 6, 0, cv::BORDER_REPLICATE);
        return mean;
    };
    const cv::Mat mean = local_mean(levels);
    cv::Mat deviation, centred = levels - mean;
    cv::sqrt(cv::abs(local_mean(levels.mul(levels)) - mean.mul(mean)), deviation);
    // Where a picture is flat, rounding error would otherwise decide which side of 0 each value is counted on.
    centred.setTo(0, cv::abs(centred) < 1e-9);
    return centred / (deviation + 1);
}

/// MATLAB's antialiased bicubic `imresize`, to half of an even size.
cv::Mat halved(const cv::Mat& levels) {
    const cv::Mat taps = cv::Mat_<double>({-3, -9, 29, 111, 111, 29, -9, -3}) / 256;
    cv::Mat smooth, half;
    cv::sepFilter2D(levels, smooth, -1, taps, taps, {3, 3}, 0, cv::BORDER_REFLECT);
    cv::resize(smooth, half, levels.size() / 2, 0, 0, cv::INTER_NEAREST);
    return half;
}

void add_features(const cv::Mat& block, std::vector<double>& features) {
    const Fit own(block);
    features.insert(features.end(), {own.shape, (own.left_scale + own.right_scale) / 2});
    cv::Mat wrapped;
    cv::copyMakeBorder(block, wrapped, 1, 1, 1, 1, cv::BORDER_WRAP | cv::BORDER_ISOLATED);
    for (const cv::Point neighbour : {cv::Point(0, 1), {1, 0}, {0, 0}, {2, 0}}) {
        const Fit pairs(block.mul(wrapped({neighbour, block.size()})));
        features.insert(features.end(), {pairs.shape, pairs.mean(), pairs.left_scale, pairs.right_scale});
    }
}

/// A row for each block. A flat block's has values that are not numbers.
cv::Mat block_features(const cv::Mat& levels) {
    const cv::Mat fine = normalised(levels), coarse = normalised(halved(levels));
    cv::Mat rows;
    for (int y = 0; y < levels.rows; y += block_px) {
        for (int x = 0; x < levels.cols; x += block_px) {
            std::vector<double> features;
            add_features(fine({x, y, block_px, block_px}), features);
            add_features(coarse({x / 2, y / 2, block_px / 2, block_px / 2}), features);
            rows.push_back(cv::Mat(features).reshape(1, 1));
        }
    }
    return rows;
}

cv::Mat table(const network::Weights& model, const std::string& name, int rows) {
    const network::Tensor& tensor = model.at(name);
    if (std::ssize(tensor.values()) != rows * feature_count) {
        throw std::runtime_error(fmt::format("{}: `{}` is {}, and NIQE needs {} x {}", model.source, name,
                                             network::to_string(tensor.shape()), rows, feature_count));
    }
    return cv::Mat_<double>(tensor.row().reshape(1, rows));
}

}  // namespace

Niqe::Niqe(const network::Weights& model)
    : mean_(table(model, "mean", 1)), covariance_(table(model, "covariance", feature_count)) {}

std::optional<double> Niqe::operator()(const cv::Mat& picture, Luma luma) const {
    const cv::Rect whole_blocks(0, 0, picture.cols / block_px * block_px, picture.rows / block_px * block_px);
    if (whole_blocks.empty()) return std::nullopt;
    const cv::Mat features = block_features(luma_levels(picture(whole_blocks), luma));

    // As MATLAB's nanmean and nancov: the mean of every number in a column, the covariance of the whole rows.
    cv::Mat complete, covariance, mean;
    for (int i = 0; i < features.rows; ++i) {
        if (cv::checkRange(features.row(i))) complete.push_back(features.row(i));
    }
    if (complete.rows < 2) return std::nullopt;
    cv::calcCovarMatrix(complete, covariance, mean, cv::COVAR_NORMAL | cv::COVAR_ROWS);
    for (int i = 0; i < feature_count; ++i)
        mean.at<double>(i) = cv::mean(features.col(i), cv::abs(features.col(i)) >= 0)[0];

    const cv::Mat pooled = (covariance_ + covariance / (complete.rows - 1)) / 2;
    return cv::Mahalanobis(mean, mean_, pooled.inv(cv::DECOMP_SVD));
}

}  // namespace unshimmer::measure
