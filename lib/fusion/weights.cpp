#include "lib/fusion/weights.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "lib/fusion/flow.hpp"
#include "lib/imaging/pixels.hpp"

namespace unshimmer::fusion {
namespace {

/// A cell counts in full up to `alike` times the usual mismatch, and not at all from `unlike` times.
constexpr float alike = 4;
constexpr float unlike = 10;

/// A frame is left out unless this share of the detail in its middle agrees.
constexpr double least_share = 0.6;

/// The usual mismatch is at least what interpolation leaves, and at most what the worst air gives a face. Air that
/// changes slowly makes distant frames differ by up to `most_drift` times as much as neighbours do.
constexpr float least_mismatch = 0.01;
constexpr float most_mismatch = 0.6;
constexpr float most_drift = 3;

constexpr double luck_window_cells = 1;
constexpr double luck_power = 2.5;

cv::Mat detail_of(const cv::Mat& picture) {
    cv::Mat detail;
    cv::Laplacian(picture, detail, CV_32F, 1, 1, 0, cv::BORDER_REFLECT);
    return detail;
}

/// What blur and misregistration act on round each cell: the squared gradient, with a floor that stands for noise.
cv::Mat contrast_of(const cv::Mat& picture) {
    const cv::Mat gradient = gradient_of(picture);
    cv::Mat contrast;
    cv::transform(pooled(gradient.mul(gradient), 1), contrast, cv::Matx12f(1, 1));
    return contrast + (0.3 * cv::mean(contrast)[0] + 1e-9);
}

/// The square of the shift, in pixels, that would make two frames differ as much as they do round each cell.
cv::Mat mismatch_of(const cv::Mat& a, const cv::Mat& b, const cv::Mat& contrast) {
    const cv::Mat difference = a - b;
    return pooled(difference.mul(difference), 0.7) / contrast;
}

/// Where a crop has its face.
cv::Mat middle_of(const cv::Mat& cells) {
    return cells(cv::Range(cells.rows / 4, cells.rows - cells.rows / 6),
                 cv::Range(cells.cols / 4, cells.cols - cells.cols / 4));
}

/// The mismatch that turbulence and noise account for: that of the frames most like the anchor. If those differ from
/// it far more than neighbouring frames do from each other, the anchor is the odd one.
float usual_mismatch(const std::vector<cv::Mat>& frames, const std::vector<cv::Mat>& mismatches, std::size_t anchor,
                     const cv::Mat& contrast) {
    std::vector<float> from_anchor, from_last;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        if (i != anchor) from_anchor.push_back(imaging::quantile(middle_of(mismatches[i]), 0.5));
        if (i > 0)
            from_last.push_back(imaging::quantile(middle_of(mismatch_of(frames[i], frames[i - 1], contrast)), 0.5));
    }
    const float usual = std::min(imaging::quantile(cv::Mat(from_anchor), 0.25),
                                 most_drift * imaging::quantile(cv::Mat(from_last), 0.7));
    const float enlargement = std::max(1.0F, frames[anchor].cols / 128.0F);
    const float doubt = frames.size() > 3 ? 1 : 4;  // so few frames cannot tell what is usual
    return std::clamp(usual, least_mismatch, most_mismatch * enlargement * enlargement / doubt);
}

}  // namespace

std::vector<cv::Mat> agreement(const std::vector<cv::Mat>& frames, std::size_t anchor) {
    const cv::Mat contrast = contrast_of(frames[anchor]);
    std::vector<cv::Mat> weights(frames.size());
    std::ranges::transform(frames, weights.begin(),
                           [&](const cv::Mat& frame) { return mismatch_of(frame, frames[anchor], contrast); });
    const float usual = usual_mismatch(frames, weights, anchor, contrast);
    const double enough = least_share * cv::sum(middle_of(contrast))[0];
    for (cv::Mat1f weight : weights) {
        for (float& value : weight) value = 1 - imaging::ramp(value / usual, alike, unlike);
        if (middle_of(weight).dot(middle_of(contrast)) < enough) weight = 0;
    }
    return weights;
}

std::vector<cv::Mat> luck(const std::vector<cv::Mat>& frames, const cv::Mat& mean) {
    const cv::Mat detail = detail_of(mean);
    const cv::Mat energy = pooled(detail.mul(detail), luck_window_cells);
    const double floor = 0.05 * cv::mean(energy)[0] + 1e-12;  // where there is no detail, all frames count alike

    std::vector<cv::Mat> weights;
    for (const cv::Mat& frame : frames) {
        const cv::Mat gain = (pooled(detail_of(frame).mul(detail), luck_window_cells) + floor) / (energy + floor);
        cv::pow(cv::max(gain, 0.1), luck_power, weights.emplace_back());
    }
    return weights;
}

}  // namespace unshimmer::fusion
