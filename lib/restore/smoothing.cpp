#include "lib/restore/smoothing.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/restore/features_area.hpp"

namespace unshimmer::restore {

using namespace imaging;

namespace {

/// Our restorers draw nothing finer, so a larger crop keeps its own finest detail.
constexpr int most_side_px = 256;

/// Crops are compared at a size that shows a blink or an open mouth, and no texture.
cv::Mat outline_of(const cv::Mat& crop) { return luma(resample(crop, {32, 32})); }

double tolerance_of(const cv::Mat& restored_outline, const cv::Mat& raw_outline) {
    constexpr double over_change = 1.1, least = 1e-4;
    cv::Scalar mean, deviation;
    cv::meanStdDev(cv::Mat(restored_outline - raw_outline)(features_area(raw_outline.size())), mean, deviation);
    return std::max(over_change * deviation[0], least);
}

/// From 1 where two outlines are the same, towards 0 where they differ by more than the tolerance.
cv::Mat agreement(const cv::Mat& outline, const cv::Mat& other, double tolerance) {
    constexpr double pooling_px = 0.8;
    const cv::Mat gap = (outline - other) / tolerance;
    cv::Mat result;
    cv::exp(-blurred(gap.mul(gap), pooling_px), result);
    return result;
}

}  // namespace

cv::Mat smoothed(const cv::Mat& crop, const cv::Mat& raw, std::span<const Neighbour> neighbours) {
    const cv::Size size(std::min(crop.cols, most_side_px), std::min(crop.rows, most_side_px));
    const cv::Mat3f own = resample(crop, size);
    const cv::Mat outline = outline_of(own);
    const double tolerance = tolerance_of(outline, outline_of(raw));

    // Summing differences leaves a crop exactly as it is among copies of itself.
    cv::Mat3f pull(size, cv::Vec3f());
    cv::Mat1f total(size, 1.0F), weights;
    for (const Neighbour& neighbour : neighbours) {
        const cv::Mat3f other = resample(neighbour.crop, size);
        cv::resize(agreement(outline, outline_of(other), tolerance) * neighbour.weight, weights, size);
        total += weights;
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) pull(y, x) += (other(y, x) - own(y, x)) * weights(y, x);
        }
    }
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) pull(y, x) /= total(y, x);
    }
    return clamped(crop + resample(pull, crop.size()));
}

}  // namespace unshimmer::restore
