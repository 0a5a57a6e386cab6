#include "lib/imaging/network_view.hpp"

#include <algorithm>
#include <opencv2/core.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/tone_curve.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::imaging {

namespace {

/// Tone is what a Gaussian of this share of the crop leaves. It is wider than any blur that a restorer undoes.
constexpr double tone_sigma = 0.1;

/// How much more colourful than its input a result may be. Undoing blur brings some colour back.
constexpr double most_colour_gain = 1.5;

/// How far a result that is softer than its input may be sharpened to match it.
constexpr float most_octave_gain = 3;

constexpr double rounding_error = 1e-6;

cv::Mat grey_of(const cv::Mat& picture) { return converted(luma(picture), CV_32FC3); }

cv::Mat with_tone_of(const cv::Mat& input, const cv::Mat& output) {
    return output + blurred(input - output, tone_sigma * input.cols);
}

/// Holds the colour that brightness does not explain to about as much as the input has.
cv::Mat with_palette_of(const cv::Mat& input, const cv::Mat& output) {
    // Grey stays exactly grey: the curve's rounding errors would tip a pixel here and there into colour.
    if (cv::norm(input, grey_of(input), cv::NORM_INF) < rounding_error) return grey_of(output);
    const ToneCurve curve(input);
    const cv::Mat toned = curve.toned(output);
    const double allowed = most_colour_gain * cv::norm(input, curve.toned(input)), drawn = cv::norm(output, toned);
    if (drawn <= allowed) return output;
    return toned + (output - toned) * (allowed / drawn);
}

}  // namespace

NetworkView::NetworkView(const cv::Mat& crop, cv::Size network_size, std::optional<int> sharp_px) : crop_(crop) {
    const cv::Mat resampled = resample(crop, network_size);
    gain_ = exposure_gain(resampled);
    input_ = clamped(resampled * gain_);
    if (sharp_px && crop.cols > *sharp_px) beyond_sharp_.emplace(crop * gain_, cv::Size(*sharp_px, *sharp_px));
}

cv::Mat NetworkView::plain(const cv::Mat& output, int scale) const {
    return clamped(resample(output / gain_, crop_.size() * scale));
}

cv::Mat NetworkView::merged(const cv::Mat& output, int scale) const {
    const cv::Mat input = resample(crop_, output.size()) * gain_;
    const float share = share_present(input, output);
    const cv::Mat unsoftened = output + finest_octave(output) * (std::clamp(share, 1.0F, most_octave_gain) - 1);
    const cv::Mat anchored = with_palette_of(input, with_tone_of(input, unsoftened));
    cv::Mat restored = resample(anchored / gain_, crop_.size() * scale);

    float sharpness = beyond_sharp_ ? beyond_sharp_->sharpness() : 0;
    if (crop_.cols > output.cols) {
        const bool is_known = beyond_sharp_ && beyond_sharp_->size() == output.size();
        const FineDetail detail = is_known ? *beyond_sharp_ : FineDetail(crop_ * gain_, output.size());
        restored += detail.denoised(share) / gain_;
        sharpness = std::max(sharpness, detail.sharpness());
    }
    if (sharpness == 1) return crop_;
    return clamped(sharpness == 0 ? restored
                                  : restored * (1 - sharpness) + resample(crop_, restored.size()) * sharpness);
}

}  // namespace unshimmer::imaging
