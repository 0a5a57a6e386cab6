#include "lib/fusion/diagnosis.hpp"

#include <algorithm>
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

/// A scene is seen through turbulence if it shimmers by the second of these. A sensor's noise can look like the first.
constexpr float least_shimmer_px = 0.08F, sure_shimmer_px = 0.2F;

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

}  // namespace

std::optional<double> sureness_by_shimmer(const Evidence& evidence) {
    if (evidence.subject == Subject::face || evidence.noise.empty()) return std::nullopt;
    return imaging::ramp(evidence.shimmer_px, least_shimmer_px, sure_shimmer_px);
}

Diagnosis diagnose(const cv::Mat& crop, const Evidence& evidence) {
    const double native_side = std::min(crop.cols, crop.rows) * evidence.native_share;
    if (native_side < least_side) return {};

    const double scale = std::min(1.0, evidence.native_share * oversampling);
    const cv::Size size = CosineFilter::quick_size(cv::Size2d(crop.size()) * scale);
    Diagnosis found{imaging::resample(imaging::to_linear(crop), size)};
    const Rings power = power_of(imaging::luma(found.light));
    const int end = cvFloor(noise_frequency * native_side);
    found.noise = noise_power(evidence.noise.empty() ? cv::Mat() : imaging::resample(evidence.noise, size), power, end);
    found.blur = fit_blur(power, found.noise, end, evidence.subject);
    found.blur_px = found.blur.width() * native_side;
    const float kept = found.blur.transfer(test_frequency * native_side);
    if (found.blur.falloff > 0)
        found.sureness =
            sureness_by_shimmer(evidence).value_or(1 - imaging::ramp(kept, blurred_transfer, sharp_transfer));
    return found;
}

}  // namespace unshimmer::fusion
