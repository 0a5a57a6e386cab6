#include "nodes/fusion/weights.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "nodes/fusion/flow.hpp"
#include "nodes/imaging/pixels.hpp"

namespace unshimmer::fusion {
namespace {

/// A cell counts in full up to `alike` times the usual mismatch, and not at all from `unlike` times.
constexpr float alike = 4;
constexpr float unlike = 10;
constexpr double least_share = 0.5;
constexpr double contrast_floor = 0.3;
constexpr double most_over_nearest = 3;

constexpr double luck_window_cells = 1.25;
constexpr double luck_power = 3;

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
    return contrast + (contrast_floor * cv::mean(contrast)[0] + 1e-9);
}

/// The mismatch that turbulence and noise account for, from each other frame's median.
float usual_mismatch(std::vector<float> medians) {
    constexpr float least = 0.002F;
    std::ranges::sort(medians);
    return std::max<float>(std::min<float>(medians[medians.size() / 4], most_over_nearest * medians.front()), least);
}

}  // namespace

std::vector<cv::Mat> agreement(const std::vector<cv::Mat>& frames, std::size_t anchor) {
    const cv::Mat contrast = contrast_of(frames[anchor]);
    std::vector<cv::Mat> weights;
    std::vector<float> medians;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const cv::Mat difference = frames[i] - frames[anchor];
        weights.push_back(pooled(difference.mul(difference), 0.7) / contrast);
        if (i != anchor) medians.push_back(imaging::quantile(weights.back(), 0.5));
    }
    const float usual = usual_mismatch(std::move(medians));
    for (cv::Mat1f weight : weights) {
        for (float& value : weight) value = 1 - imaging::ramp(value / usual, alike, unlike);
        if (weight.dot(contrast) < least_share * cv::sum(contrast)[0]) weight = 0;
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
