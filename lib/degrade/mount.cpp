#include "lib/degrade/mount.hpp"

#include <cmath>

namespace unshimmer::degrade {
namespace {

/// Of the shake, from one frame to the next.
constexpr double correlation = 0.8;

/// How far rolling and zooming move a corner, as shares of the shake.
constexpr double roll_share = 0.3, zoom_share = 0.1;

}  // namespace

Mount::Mount(cv::Size size, double shake_px, double pan_px, std::uint64_t seed)
    : size_(size), shake_px_(shake_px), pan_px_(pan_px), random_(seed), jolt_(drawn()) {}

cv::Vec4d Mount::drawn() {
    cv::Vec4d values;
    random_.fill(values, cv::RNG::NORMAL, 0, 1);
    return values;
}

cv::Matx23d Mount::offset() const {
    const cv::Vec2d middle(size_.width / 2.0, size_.height / 2.0);
    const cv::Vec4d jolt = jolt_ * shake_px_;
    const double roll = roll_share * jolt[2] / cv::norm(middle), zoom = zoom_share * jolt[3] / cv::norm(middle);
    const cv::Vec2d shift =
        cv::Vec2d(jolt[0] + pan_px_ * frame_, jolt[1]) - cv::Matx22d(zoom, -roll, roll, zoom) * middle;
    return {zoom, -roll, shift[0], roll, zoom, shift[1]};
}

void Mount::advance() {
    jolt_ = correlation * jolt_ + std::sqrt(1 - correlation * correlation) * drawn();
    ++frame_;
}

}  // namespace unshimmer::degrade
