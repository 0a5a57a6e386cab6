#include "nodes/imaging/network_view.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "nodes/imaging/pixels.hpp"
#include "nodes/imaging/tone_curve.hpp"
#include "nodes/imaging/warp.hpp"

namespace unshimmer::imaging {

namespace {

/// Tone is what a Gaussian of this share of the crop leaves. It is wider than any blur that a restorer undoes.
constexpr double tone_sigma = 0.1;

/// How much more colourful than its input a result may be. Undoing blur brings some colour back.
constexpr double most_colour_gain = 1.5;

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

/// How far a result that is softer than its input may be sharpened to match it.
constexpr float most_octave_gain = 3;

/// Texture is faint, or no stronger than the octave below it. Even detail with this many times that energy is noise.
constexpr float grain_ratio = 2.25F;

/// The face itself, on the FFHQ template. The rest of a crop may be fill, or a background that is in focus.
cv::Mat face_of(const cv::Mat& crop) {
    return crop(cv::Rect(crop.cols / 4, crop.rows * 3 / 8, (crop.cols + 1) / 2, (crop.rows + 1) / 2));
}

cv::Mat with_tone_of(const cv::Mat& input, const cv::Mat& output) {
    return output + blurred(input - output, tone_sigma * input.cols);
}

/// Holds the colour that brightness does not explain to about as much as the input has.
cv::Mat with_palette_of(const cv::Mat& input, const cv::Mat& output) {
    const ToneCurve curve(input);
    const cv::Mat toned = curve.toned(output);
    const double allowed = most_colour_gain * cv::norm(input, curve.toned(input)), drawn = cv::norm(output, toned);
    if (drawn <= allowed) return output;
    return toned + (output - toned) * (allowed / drawn);
}

/// What a picture loses at a smaller size.
cv::Mat finer_than(cv::Size size, const cv::Mat& picture) {
    return picture - resample(resample(picture, size), picture.size());
}

cv::Size half_of(const cv::Mat& picture) { return {(picture.cols + 1) / 2, (picture.rows + 1) / 2}; }

cv::Mat finest_octave(const cv::Mat& picture) { return finer_than(half_of(picture), picture); }

/// How strong the output's finest octave already was in the input: a regression, which the input's noise leaves alone.
/// It is under 1 where the network sharpened the face, and over 1 where it softened it.
float share_present(const cv::Mat& input, const cv::Mat& output) {
    const cv::Mat given = face_of(finest_octave(luma(input))), drawn = face_of(finest_octave(luma(output)));
    return static_cast<float>(given.dot(drawn) / (drawn.dot(drawn) + 1e-6));
}

/// The local mean square of a grey picture, on a grid of `size`.
cv::Mat energy_of(const cv::Mat& band, cv::Size size) { return blurred(resample(band.mul(band), size), 1.5); }

struct Detail {
    cv::Mat real;     ///< what is finer than the network's size, without its noise
    float sharpness;  ///< from 0, for a soft crop, to 1
};

/// `input` is the crop at the network's size, and `share` is that of `share_present`.
Detail detail_of(const cv::Mat& crop, const cv::Mat& input, float share) {
    const float focus = ramp(share, blurred_share, focused_share);
    const cv::Size half = half_of(input);
    const cv::Mat detail = crop - resample(input, crop.size());
    const cv::Mat energy = energy_of(luma(detail), half);
    const float even_energy = quantile(face_of(energy), 0.5), noise = noise_margin * even_energy;

    const cv::Mat octave_energy = face_of(energy_of(finest_octave(luma(input)), half));
    const float texture_energy = std::max<float>(faint_energy, quantile(octave_energy, 0.5));
    const float texture = focus * (1 - ramp(even_energy / texture_energy, 1, grain_ratio));

    // Wiener's gain, from the local energy.
    const cv::Mat signal = cv::max(energy - noise, 0);
    cv::Mat gain = cv::max(signal / (signal + (noise + 1e-12)), texture);
    cv::resize(converted(gain, CV_32FC3), gain, crop.size());

    const double ratio = cv::mean(face_of(signal))[0] / (cv::mean(octave_energy)[0] + faint_energy);
    return {detail.mul(gain), ramp(ratio, soft_ratio, sharp_ratio)};
}

/// The crop's sharpness as it would be judged beside a smaller network.
float sharpness_at(int side_px, const cv::Mat& crop, const cv::Mat& output) {
    if (side_px >= std::min(crop.cols, output.cols)) return 0;
    const cv::Size size(side_px, side_px);
    const cv::Mat input = resample(crop, size);
    return detail_of(crop, input, share_present(input, resample(output, size))).sharpness;
}

}  // namespace

NetworkView::NetworkView(const cv::Mat& crop, cv::Size network_size) : crop_(crop) {
    const cv::Mat resampled = resample(crop, network_size);
    gain_ = exposure_gain(resampled);
    input_ = clamped(resampled * gain_);
}

cv::Mat NetworkView::plain(const cv::Mat& output) const { return clamped(resample(output / gain_, crop_.size())); }

cv::Mat NetworkView::merged(const cv::Mat& output, std::optional<int> sharp_px) const {
    const cv::Mat input = resample(crop_, output.size()) * gain_;
    const float share = share_present(input, output);
    const cv::Mat unsoftened = output + finest_octave(output) * (std::clamp(share, 1.0F, most_octave_gain) - 1);
    const cv::Mat anchored = with_palette_of(input, with_tone_of(input, unsoftened));
    cv::Mat restored = resample(anchored / gain_, crop_.size());

    float sharpness = sharp_px ? sharpness_at(*sharp_px, crop_ * gain_, output) : 0;
    if (crop_.cols > output.cols) {
        const Detail detail = detail_of(crop_ * gain_, input, share);
        restored += detail.real / gain_;
        sharpness = std::max(sharpness, detail.sharpness);
    }
    if (sharpness == 1) return crop_;
    return clamped(sharpness == 0 ? restored : restored * (1 - sharpness) + crop_ * sharpness);
}

}  // namespace unshimmer::imaging
