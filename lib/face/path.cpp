#include "lib/face/path.hpp"

#include <algorithm>
#include <cmath>

namespace unshimmer::face {

namespace {

constexpr float smoothing_sigma_frames = 2;

/// Smoothing moves a face by at most this share of its size. A larger departure from the line is real movement.
constexpr float most_shift = 0.05F;

constexpr int velocity_frames = 3;

cv::Point2f centre_at(const Coordinates& coordinates) { return imaging::centre_of(detection_at(coordinates).box); }

}  // namespace

Path::Path(std::int64_t frame, const Detection& face) : first_frame_(frame), points_{coordinates_of(face)} {}

void Path::extend(std::int64_t frame, const Detection& face) {
    const Coordinates from = points_.back(), to = coordinates_of(face);
    const auto steps = int(frame - last_frame());
    for (int step = 1; step < steps; ++step) points_.push_back(from + (to - from) * (float(step) / steps));
    points_.push_back(to);
}

Path Path::split(std::int64_t last, std::int64_t first) {
    Path rest(first, detection_at(at(first)));
    rest.points_.assign(points_.begin() + (first - first_frame_), points_.end());
    points_.resize(last + 1 - first_frame_);
    return rest;
}

cv::Rect2f Path::predicted(std::int64_t frame) const {
    const std::int64_t earlier = std::max(first_frame_, last_frame() - velocity_frames);
    const cv::Point2f travel = centre_at(points_.back()) - centre_at(at(earlier));
    const float share = float(frame - last_frame()) / std::max<float>(last_frame() - earlier, 1);
    return detection_at(points_.back()).box + travel * share;
}

Detection Path::smoothed(std::int64_t frame) const {
    const Coordinates& own = at(frame);
    if (points_.size() == 1) return detection_at(own);

    // Weighted least squares for d(t) = a + b t, where d is the departure from this frame's face.
    float w = 0, wt = 0, wtt = 0;
    Coordinates wd, wtd;
    for (auto other = std::max(first_frame_, frame - reach); other <= std::min(last_frame(), frame + reach); ++other) {
        const auto t = float(other - frame);
        const float weight = std::exp(-t * t / (2 * smoothing_sigma_frames * smoothing_sigma_frames));
        w += weight;
        wt += weight * t;
        wtt += weight * t * t;
        wd += (at(other) - own) * weight;
        wtd += (at(other) - own) * (weight * t);
    }
    const Coordinates line = own + (wd * wtt - wtd * wt) / (w * wtt - wt * wt);

    Detection face = detection_at(line);
    const cv::Point2f shift = centre_at(line) - centre_at(own);
    const double excess = cv::norm(shift) - most_shift * size_of(face.box);
    if (excess > 0) face = mapped(imaging::shifting(-shift * (excess / cv::norm(shift))), face);
    face.score = own[0] + wd[0] / w;  // a mean, since a line could leave 0 to 1
    return face;
}

void Path::forget_before(std::int64_t frame) {
    for (; first_frame_ < std::min(frame, last_frame()) - reach; ++first_frame_) points_.pop_front();
}

}  // namespace unshimmer::face
