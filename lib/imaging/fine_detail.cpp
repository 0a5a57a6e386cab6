#include "lib/imaging/fine_detail.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::imaging {

namespace {

/// Local energy up to this many times the median counts as noise. Noise is even, whereas detail gathers at edges.
constexpr float noise_margin = 1.5F;

/// The energy of real detail beyond the network's reach, over that of its own finest octave: up to the first a crop is
/// soft, and from the second the network has nothing to add.
constexpr float soft_ratio = 0.05F, sharp_ratio = 0.13F;

/// Added to that octave's energy, so that the faint blocks of a compressed blur do not pass for detail.
constexpr double faint_energy = (3.0 / 255) * (3.0 / 255);

/// The share of the result's finest octave that the input already had: up to the first the crop is blurred, and from
/// the second it is in focus, so that even detail beyond the network's reach is skin and not noise.
constexpr float blurred_share = 0.35F, focused_share = 0.65F;

/// Texture is faint, or no stronger than the octave below it. Even detail with this many times that energy is noise.
constexpr float grain_ratio = 2.25F;

/// The face itself, on the FFHQ template. The rest of a crop may be fill, or a background that is in focus.
cv::Mat face_of(const cv::Mat& crop) {
    return crop(cv::Rect(crop.cols / 4, crop.rows * 3 / 8, (crop.cols + 1) / 2, (crop.rows + 1) / 2));
}

cv::Size half_of(cv::Size size) { return {(size.width + 1) / 2, (size.height + 1) / 2}; }

/// The local mean square of a grey picture, on a grid of `size`.
cv::Mat energy_of(const cv::Mat& band, cv::Size size) { return blurred(resample(band.mul(band), size), 1.5); }

}  // namespace

cv::Mat finest_octave(const cv::Mat& picture) {
    return picture - resample(resample(picture, half_of(picture.size())), picture.size());
}

float share_present(const cv::Mat& input, const cv::Mat& output) {
    const cv::Mat given = face_of(finest_octave(luma(input))), drawn = face_of(finest_octave(luma(output)));
    return static_cast<float>(given.dot(drawn) / (drawn.dot(drawn) + 1e-6));
}

FineDetail::FineDetail(const cv::Mat& crop, cv::Size size) : size_(size) {
    const cv::Mat small = resample(crop, size);
    detail_ = crop - resample(small, crop.size());
    const cv::Mat energy = energy_of(luma(detail_), half_of(size));
    even_energy_ = quantile(face_of(energy), 0.5);
    signal_ = cv::max(energy - noise_margin * even_energy_, 0);
    octave_energy_ = face_of(energy_of(finest_octave(luma(small)), half_of(size)));
}

float FineDetail::sharpness() const {
    return ramp(cv::mean(face_of(signal_))[0] / (cv::mean(octave_energy_)[0] + faint_energy), soft_ratio, sharp_ratio);
}

cv::Mat FineDetail::denoised(float share) const {
    const float focus = ramp(share, blurred_share, focused_share);
    const float texture_energy = std::max<float>(faint_energy, quantile(octave_energy_, 0.5));
    const float texture = focus * (1 - ramp(even_energy_ / texture_energy, 1, grain_ratio));

    // Wiener's gain, from the local energy.
    cv::Mat gain = cv::max(signal_ / (signal_ + (noise_margin * even_energy_ + 1e-12)), texture);
    cv::resize(converted(gain, CV_32FC3), gain, detail_.size());
    return detail_.mul(gain);
}

}  // namespace unshimmer::imaging
