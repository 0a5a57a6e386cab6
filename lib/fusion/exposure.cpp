#include "lib/fusion/exposure.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/geometry.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::fusion {
namespace {

constexpr int coarsest_side = 24;

/// A scene's coarsest level is shrunk by this at most. That reaches as far as any air shifts it, and on a coarser one a
/// moving thing would drag its surroundings along.
constexpr int most_scene_shrink = 8;

constexpr double denoising_sigma = 0.5;

/// The finest level of a pyramid has at least this share of the frame's resolution.
constexpr double finest_share = 0.6;

cv::Size halved(cv::Size size) { return {(size.width + 1) / 2, (size.height + 1) / 2}; }

imaging::CubicPicture light_of(const Shot& shot) {
    return imaging::CubicPicture(shot.crop, imaging::to_linear,
                                 shot.valid.size() == shot.crop.size() ? shot.valid : cv::Mat());
}

/// The levels are halves of the crop, so crops of 128 and of 256 px share them.
std::vector<cv::Mat> pyramid_of(const Shot& shot, Effort effort, Subject subject) {
    constexpr int widest_quick_level = 128;
    double finest_width = shot.crop.cols * shot.native_share() * finest_share;
    // A scene's still gains nothing from a finer flow, which takes a wide blur's changes for motion.
    const bool quick = effort == Effort::video || subject == Subject::scene;
    if (quick && 2 * finest_width > widest_quick_level) finest_width /= 2;

    std::vector<cv::Mat> levels;
    for (cv::Mat level = imaging::luma(shot.crop);; level = imaging::resample(level, halved(level.size()))) {
        const bool coarsest = std::min(level.cols, level.rows) < 2 * coarsest_side ||
                              (subject == Subject::scene && most_scene_shrink * (level.cols - 1) < shot.crop.cols);
        if (coarsest || level.cols < 2 * finest_width)
            levels.insert(levels.begin(), imaging::blurred(level, denoising_sigma));
        if (coarsest) return levels;
    }
}

/// The luma from the brows to the mouth, at one size.
cv::Mat features_of(const cv::Mat& crop) {
    return imaging::resample(imaging::luma(crop), {128, 128})(cv::Rect(32, 40, 64, 64));
}

}  // namespace

double Shot::native_share() const { return std::min(1.0, 1 / imaging::scale_of(transform)); }

Exposure::Exposure(const Shot& shot, Effort effort, Subject subject)
    : luma(pyramid_of(shot, effort, subject)), size_(shot.crop.size()) {
    if (effort == Effort::video) {
        light_ = light_of(shot);
    } else {
        shot_ = shot;
    }
}

imaging::CubicPicture Exposure::light() const { return light_ ? *light_ : light_of(shot_); }

bool repeats(const Shot& a, const Shot& b) {
    // As shares of the brightness. The median is below any sensor's noise; interpolating twice errs only at edges.
    constexpr double most_median = 0.0015, most_rms = 0.006;
    constexpr int side = 96;

    // The middle of `a`, pixel for pixel, and the same part of the frame as `b` saw it.
    const cv::Size size(std::clamp(a.crop.cols / 2, 1, side), std::clamp(a.crop.rows / 2, 1, side));
    const cv::Point corner((a.crop.cols - size.width) / 2, (a.crop.rows - size.height) / 2);
    const cv::Matx23d b_to_a = imaging::compose(a.transform, imaging::inverse(b.transform));
    const cv::Mat own = imaging::luma(a.crop(cv::Rect(corner, size)));
    const cv::Mat other = imaging::warp(b.crop, imaging::compose(imaging::shifting(-corner), b_to_a), size);
    const cv::Mat difference = cv::abs(imaging::blurred(own - imaging::luma(other), 1));
    if (imaging::quantile(difference, 0.5) > most_median * cv::mean(own)[0]) return false;
    if (cv::norm(difference) > most_rms * cv::norm(own)) return false;

    // A whole frame may have a still middle.
    return a.transform != b.transform || a.crop.size() != b.crop.size() ||
           cv::norm(a.crop, b.crop) <= most_rms * cv::norm(a.crop);
}

double sharpness(const cv::Mat& crop) {
    const cv::Mat face = features_of(crop), coarse = imaging::blurred(face, 2);
    return cv::norm(imaging::blurred(face, 1), coarse) / (cv::norm(coarse) + 1e-9);
}

std::size_t most_typical(std::span<const cv::Mat> crops) {
    std::vector<cv::Mat> faces(crops.size());
    std::ranges::transform(crops, faces.begin(), features_of);
    std::vector<double> distances(faces.size());
    for (std::size_t i = 0; i < faces.size(); ++i) {
        for (const cv::Mat& other : faces) distances[i] += cv::norm(faces[i], other);
    }
    return std::ranges::min_element(distances) - distances.begin();
}

}  // namespace unshimmer::fusion
