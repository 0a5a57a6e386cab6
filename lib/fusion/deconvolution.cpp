#include "lib/fusion/deconvolution.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/core.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"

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

/// A scene before a fixed camera that shimmers by this much is seen through turbulence, however sharp it seems.
constexpr double sure_shimmer_px = 0.2;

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

Rings noise_power(const cv::Mat& sample, const Rings& power, int end) {
    constexpr float least_share = 0.3F;  // of what seems white, which the sample may lack
    const float white = power[end - 1];
    if (sample.empty()) return Rings(power.size(), white);
    const Rings measured = power_of(sample);
    Rings noise(power.size());
    for (int ring = 0; ring < std::ssize(noise); ++ring) {
        const int at = std::clamp(ring, 2, end - 1);
        noise[ring] = std::max((measured[at - 1] + 2 * measured[at] + measured[at + 1]) / 4, least_share * white);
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

/// From 0 for a picture that may well be sharp, to 1.
double sureness(const Blur& blur, double native_side, const Evidence& evidence) {
    const double by_spectrum =
        1 - imaging::ramp(blur.transfer(test_frequency * native_side), blurred_transfer, sharp_transfer);
    if (evidence.subject == Subject::face) return by_spectrum;  // a head's own movement looks like shimmer
    return std::max<double>(by_spectrum, imaging::ramp(evidence.shimmer_px, sure_shimmer_px / 2, sure_shimmer_px));
}

}  // namespace

Deconvolved deconvolve(const cv::Mat& crop, const Evidence& evidence, double amount) {
    const double native_side = std::min(crop.cols, crop.rows) * evidence.native_share;
    if (native_side < least_side) return {crop};

    const double scale = std::min(1.0, evidence.native_share * oversampling);
    const cv::Size size = CosineFilter::quick_size(cv::Size2d(crop.size()) * scale);
    const cv::Mat whole = imaging::to_linear(crop), light = imaging::resample(whole, size);
    const Rings power = power_of(imaging::luma(light));
    const int end = cvFloor(noise_frequency * native_side);
    const cv::Mat sample = evidence.noise.empty() ? cv::Mat() : imaging::resample(evidence.noise, size);
    const Rings noise = noise_power(sample, power, end);
    const Blur blur = fit_blur(power, noise, end, evidence.subject);

    const double blur_px = blur.width() * native_side;
    amount *= sureness(blur, native_side, evidence);
    if (amount == 0 || blur.falloff == 0) return {crop, blur_px};
    const auto [most_gain, darkest] = limits_for(evidence);
    const CosineFilter for_luma(size, gains_for(blur, noise, amount, luma_caution, most_gain));
    const CosineFilter for_colour(size, gains_for(blur, noise, amount, chroma_caution, most_gain));
    const cv::Mat change = filtered(light, for_luma, for_colour, darkest) - light;
    return {imaging::to_srgb(whole + imaging::resample(change, crop.size())), blur_px};
}

}  // namespace unshimmer::fusion
