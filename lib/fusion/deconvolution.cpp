#include "lib/fusion/deconvolution.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/core.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::fusion {
namespace {

/// The noise is taken to be this many times as strong. Errors that all frames share, such as a codec's, cancel in its
/// sample.
constexpr double luma_caution = 5;
constexpr double chroma_caution = 10;

/// How far the filter may go.
struct Limits {
    double most_gain;
    float darkest;  ///< the share of its light that a part must keep
};

/// A face's eyes and mouth drown in the light round them, and must be dug out. A scene has hard edges, often clipped,
/// which would ring.
Limits limits_for(const Evidence& evidence) {
    if (evidence.subject == Subject::scene) return {3, 0.4F};
    return {evidence.noise.empty() ? 3.0 : 20.0, 0.1F};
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
cv::Mat filtered(const cv::Mat3f& light, const CosineFilter& for_luma, const CosineFilter& for_colour, float darkest) {
    const cv::Mat1f before = imaging::luma(light), luma = for_luma(before);
    std::array<cv::Mat, 3> planes;
    cv::split(light, planes.data());
    for (cv::Mat& plane : planes) plane = for_colour(plane);
    cv::Mat3f result;
    cv::merge(planes.data(), planes.size(), result);
    const cv::Mat1f soft = imaging::luma(result);

    for (int i = 0; i < light.size().area(); ++i) {
        const float least = darkest * std::max(before[0][i], 1e-9F);
        const float wanted = luma[0][i];
        const float value = wanted >= 2 * least ? wanted : least + least * least / (3 * least - wanted);
        const cv::Vec3f tint = result[0][i] - cv::Vec3f::all(soft[0][i]);
        result[0][i] = cv::Vec3f::all(value) + tint * (value / std::max({soft[0][i], before[0][i] / 2, value / 2}));
    }
    return result;
}

}  // namespace

Deconvolved deconvolve(const cv::Mat& crop, const Evidence& evidence, double amount) {
    const Diagnosis found = diagnose(crop, evidence);
    amount *= found.sureness;
    if (amount == 0) return {crop, found.blur_px};
    const cv::Size size = found.light.size();
    const auto [most_gain, darkest] = limits_for(evidence);
    const CosineFilter for_luma(size, gains_for(found.blur, found.noise, amount, luma_caution, most_gain));
    const CosineFilter for_colour(size, gains_for(found.blur, found.noise, amount, chroma_caution, most_gain));
    const cv::Mat change = filtered(found.light, for_luma, for_colour, darkest) - found.light;
    return {imaging::to_srgb(imaging::to_linear(crop) + imaging::resample(change, crop.size())), found.blur_px};
}

}  // namespace unshimmer::fusion
