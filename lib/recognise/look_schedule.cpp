#include "lib/recognise/look_schedule.hpp"

#include <algorithm>
#include <opencv2/core.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::recognise {
namespace {

constexpr int growth = 3;

/// A new view waits for this long after a look, which bounds what a restless face costs.
constexpr int least_rest_frames = 48;

constexpr std::size_t most_views = 64;

/// From the brows to the chin, so that nothing behind the head counts.
cv::Mat inner_face(const cv::Mat& crop) {
    const cv::Rect inner(crop.cols / 4, crop.rows / 3, (crop.cols + 1) / 2, (crop.rows + 1) / 2);
    return imaging::luma(imaging::resample(crop(inner), {64, 64}));
}

}  // namespace

LookSchedule::View::View(const cv::Mat& mean) {
    constexpr double fine_px = 2;
    const cv::Mat shading = mean - cv::mean(mean);
    cv::normalize(imaging::resample(shading, {8, 8}), pattern);
    detail = cv::norm(shading, imaging::blurred(shading, fine_px)) / (cv::norm(shading) + 1e-9);
}

bool LookSchedule::View::adds_to(const View& earlier) const {
    constexpr double most_change = 0.5;  // which is a correlation of 0.875
    constexpr double sharper = 1.3;
    return cv::norm(pattern, earlier.pattern) > most_change || detail > sharper * earlier.detail;
}

std::size_t LookSchedule::most_frames(const cv::Mat& crop) {
    constexpr std::size_t most_pixels = 1U << 20U;
    return std::clamp<std::size_t>(most_pixels / crop.total(), block_frames, 32);
}

std::size_t LookSchedule::add(const cv::Mat& crop) {
    if (age_ % block_frames == 0) {
        block_sum_ = inner_face(crop);
    } else {
        block_sum_ += inner_face(crop);
    }
    ++rest_;
    if (++age_ % block_frames != 0) return 0;

    const View view(block_sum_ / block_frames);
    if (age_ != due_) {
        const auto is_surpassed = [&](const View& earlier) { return view.adds_to(earlier); };
        if (rest_ < least_rest_frames || !std::ranges::all_of(seen_, is_surpassed)) return 0;
        age_ = block_frames;
    }
    if (age_ == block_frames) seen_.push_back(view);
    if (seen_.size() > most_views) seen_.pop_front();
    due_ = growth * age_;
    rest_ = 0;
    return std::min<std::size_t>(age_, most_frames(crop));
}

}  // namespace unshimmer::recognise
