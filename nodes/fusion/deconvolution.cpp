#include "nodes/fusion/deconvolution.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/core.hpp>

#include "nodes/imaging/pixels.hpp"
#include "nodes/imaging/warp.hpp"

namespace unshimmer::fusion {
namespace {

constexpr int least_side = 16;

/// The filter's pixels in one of the frame's: frames shifted by fractions of a pixel hold more than one frame's grid.
constexpr double oversampling = 1.25;

/// Frequencies are in cycles for each of the frame's pixels. From this one on, a blurred picture holds only noise.
constexpr double noise_frequency = 0.45;

/// Sharp pictures seem to pass more than the first share at this frequency. Down to the second, the filter fades in.
constexpr double test_frequency = 0.15;
constexpr double sharp_transfer = 0.72;
constexpr double blurred_transfer = 0.5;

/// Errors that all frames share, such as a codec's, cancel in the sample of the noise, which so understates them.
constexpr double luma_caution = 5;
constexpr double chroma_caution = 10;
constexpr double floor_share = 0.3;

constexpr double most_gain_fused = 20;
constexpr double most_gain_alone = 3;

/// A dark part may lose all but this share of its light.
constexpr double darkest = 0.1;

Rings noise_power(const cv::Mat& sample, const Rings& power, int end) {
    const float white = power[end - 1];
    if (sample.empty()) return Rings(power.size(), white);
    const Rings measured = power_of(sample);
    Rings noise(power.size());
    for (int ring = 0; ring < std::ssize(noise); ++ring) {
        const int at = std::clamp(ring, 2, end - 1);
        noise[ring] =
            std::max<float>((measured[at - 1] + 2 * measured[at] + measured[at + 1]) / 4, floor_share * white);
    }
    return noise;
}

/// Wiener's gains, scaled to be 1 wherever nothing was blurred, so that they take no texture for noise.
Rings gains_for(const Blur& blur, const Rings& noise, double amount, double caution, double most_gain) {
    Rings gains(noise.size());
    for (int ring = 0; ring < std::ssize(gains); ++ring) {
        const double transfer = std::pow(blur.transfer(ring), amount);
        const double doubt = caution * noise[ring] / blur.sharp_power(ring) + 1 / (4 * most_gain * most_gain);
        gains[ring] = transfer * (1 + doubt) / (transfer * transfer + doubt);
    }
    return gains;
}

/// `light` with its luma through one filter and its colour through another. An edge's undershoot would reach black,
/// where the eye sees it most, so it is bent away from there.
cv::Mat filtered(const cv::Mat3f& light, const CosineFilter& for_luma, const CosineFilter& for_colour) {
    const cv::Mat1f before = imaging::luma(light), luma = for_luma(before);
    std::array<cv::Mat, 3> planes;
    cv::split(light, planes.data());
    for (cv::Mat& plane : planes) plane = for_colour(plane);
    cv::Mat3f result;
    cv::merge(planes.data(), planes.size(), result);
    const cv::Mat1f soft = imaging::luma(result);

    for (int i = 0; i < light.size().area(); ++i) {
        const float least = darkest * before[0][i] + 1e-9F;
        const auto lifted = [&](float value) {
            return value >= 2 * least ? value : least + least * least / (3 * least - value);
        };
        const float value = lifted(luma[0][i]);
        const cv::Vec3f tint = result[0][i] - cv::Vec3f::all(soft[0][i]);
        result[0][i] = cv::Vec3f::all(value) + tint * (value / std::max(soft[0][i], before[0][i] / 2 + least));
    }
    return result;
}

}  // namespace

cv::Mat deconvolve(const cv::Mat& crop, const cv::Mat& noise, double native_share, Subject subject, double amount) {
    const double native_side = std::min(crop.cols, crop.rows) * native_share;
    if (native_side < least_side) return crop;

    const cv::Size size =
        CosineFilter::quick_size(cv::Size2d(crop.size()) * std::min(1.0, native_share * oversampling));
    const cv::Mat whole = imaging::to_linear(crop), light = imaging::resample(whole, size);
    const Rings power = power_of(imaging::luma(light));
    const int end = cvFloor(noise_frequency * native_side);
    const Rings error = noise_power(noise.empty() ? noise : imaging::resample(noise, size), power, end);
    const Blur blur = fit_blur(power, error, end, subject);

    amount *= 1 - imaging::ramp(blur.transfer(test_frequency * native_side), blurred_transfer, sharp_transfer);
    if (amount == 0) return crop;
    const auto filter = [&](double caution) {
        return CosineFilter(size,
                            gains_for(blur, error, amount, caution, noise.empty() ? most_gain_alone : most_gain_fused));
    };
    const cv::Mat change = filtered(light, filter(luma_caution), filter(chroma_caution)) - light;
    return imaging::to_srgb(whole + imaging::resample(change, crop.size()));
}

}  // namespace unshimmer::fusion
