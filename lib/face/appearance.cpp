#include "lib/face/appearance.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::face {

using namespace imaging;

namespace {

constexpr int side = 16;

/// A change this many times the usual one is not the same thing moving.
constexpr float unusual = 3.5F;

/// The weight of the latest change in the usual one.
constexpr float adaptation = 0.25F;

/// Pixel by pixel, since `cv::norm` of a whole matrix calls IPP even when that is turned off. In a virtual machine the
/// call costs far more than a thumbnail's sums.
float change_between(const cv::Mat_<cv::Vec3f>& a, const cv::Mat_<cv::Vec3f>& b) {
    double change = 0, brightness = 1e-6;
    for (int i = 0; i < int(a.total()); ++i) {
        change += cv::norm(a(i) - b(i), cv::NORM_L1);
        brightness += cv::norm(a(i), cv::NORM_L1) + cv::norm(b(i), cv::NORM_L1);
    }
    return 2 * change / brightness;
}

}  // namespace

cv::Mat face_thumbnail(const cv::Mat& image, const Landmarks& landmarks) {
    const cv::Matx23d transform = similarity(landmarks, template_points(Template::arcface, side));
    return converted(warp(image, transform, {side, side}), CV_32FC3);
}

cv::Mat frame_thumbnail(const cv::Mat& image) {
    cv::Mat samples;  // 64 to a cell are enough, and far cheaper than all
    cv::resize(image, samples, {8 * side, 8 * side}, 0, 0, cv::INTER_NEAREST);
    return resample(converted(samples, CV_32FC3), {side, side});
}

bool is_lasting_change(std::span<const cv::Mat> before, std::span<const cv::Mat> after) {
    constexpr float least_change = 0.085F, least_scatter = 0.02F, margin = 1.1F;
    float across = 2;
    for (const cv::Mat& earlier : before) {
        for (const cv::Mat& later : after) across = std::min(across, change_between(earlier, later));
    }
    float scatter = 0, pairs = 0;
    for (const std::span<const cv::Mat> looks : {before, after}) {
        for (std::size_t i = 0; i < looks.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j, ++pairs) scatter += change_between(looks[i], looks[j]);
        }
    }
    return across > std::max(least_change, margin * (scatter / pairs + least_scatter));
}

Appearance::Appearance(cv::Mat thumbnail, Limits limits)
    : recent_(std::move(thumbnail)), limits_(limits), usual_change_(limits.most / unusual) {}

float Appearance::change_to(const cv::Mat& thumbnail) const {
    return change_between(recent_, thumbnail) / std::clamp(unusual * usual_change_, limits_.least, limits_.most);
}

void Appearance::update(const cv::Mat& thumbnail) {
    usual_change_ = std::lerp(usual_change_, change_between(recent_, thumbnail), adaptation);
    recent_ = cv::Mat((recent_ + thumbnail) / 2);
}

}  // namespace unshimmer::face
