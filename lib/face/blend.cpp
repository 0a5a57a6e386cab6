#include "lib/face/blend.hpp"

#include <algorithm>
#include <opencv2/core.hpp>
#include <span>
#include <vector>

#include "lib/face/crop.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/vectorised.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::face {

using namespace imaging;

namespace {

/// The mask, in shares of the crop. It is opaque over brows, cheeks and chin, out to `opaque_radius` of the oval.
constexpr float oval_x = 0.5F, oval_y = 0.53F, oval_half_width = 0.41F, oval_half_height = 0.47F, opaque_radius = 0.7F;

/// The mask also falls to 0 over this share of the crop at the frame's edge, where a restorer has seen fill.
constexpr float edge_share = 0.03F;

/// The transform that takes the oval, in the frame, to the unit circle.
cv::Matx23d to_unit_circle(const Patch& patch) {
    const cv::Matx23d centred = compose(shifting({0.5 - oval_x, 0.5 - oval_y}), resizing(patch.crop.size(), {1, 1}));
    return compose({1 / oval_half_width, 0, 0, 0, 1 / oval_half_height, 0}, compose(centred, patch.transform));
}

/// Multiplies weights along a row by the oval's mask. `start` and `step` are in the plane of that circle.
UNSHIMMER_VECTORISED void feather(const cv::Vec2f& start, const cv::Vec2f& step, std::span<float> weights) {
    const float first_x = start[0], first_y = start[1], step_x = step[0], step_y = step[1];
    for (int i = 0; i < int(weights.size()); ++i) {
        const float x = first_x + step_x * i, y = first_y + step_y * i;
        weights[i] *= 1 - ramp(std::sqrt(x * x + y * y), opaque_radius, 1);
    }
}

/// How much of the raw crop's finest detail is still in the restored one, from 0 to 1: a regression of one on the
/// other.
double share_kept(const cv::Mat& raw, const cv::Mat& restored, double crop_px_per_frame_px) {
    const auto finest = [&](const cv::Mat& crop) -> cv::Mat {
        const cv::Mat grey = luma(crop);
        return grey - blurred(grey, 0.5 * std::max(1.0, crop_px_per_frame_px));
    };
    const cv::Mat before = finest(raw);
    return std::clamp(before.dot(finest(restored)) / (before.dot(before) + 1e-12), 0.0, 1.0);
}

/// The restored picture in an area of the frame. The trip to a crop and back loses the frame's finest detail, so that
/// is restored from the frame, as far as the restorer kept such detail and did not remove it as noise.
cv::Mat restored_area(const cv::Mat& frame, const cv::Rect& area, const Patch& patch, const cv::Mat& raw) {
    const double kept = share_kept(raw, patch.crop, scale_of(patch.transform));
    const cv::Matx23d back = inverse(compose(patch.transform, shifting(area.tl())));
    const cv::Mat change = converted(patch.crop - raw * kept, CV_32FC(frame.channels()));
    return warp(change, back, area.size()) + to_float(frame(area)) * kept;
}

}  // namespace

void blend_in(cv::Mat& canvas, const cv::Mat& frame, const Patch& patch) {
    const cv::Matx23d to_circle = to_unit_circle(patch);
    const cv::Rect2f covered = patch.whole ? transformed(inverse(patch.transform), extent_of(patch.crop.size()))
                                           : transformed(inverse(to_circle), cv::Rect2f(-1, -1, 2, 2));
    const cv::Rect area = pixels_under(covered) & cv::Rect({}, frame.size());
    if (area.empty() || patch.opacity == 0) return;
    const cv::Mat raw = cut(frame, {patch.transform, patch.crop.size()});
    if (cv::norm(raw, patch.crop, cv::NORM_INF) == 0) return;

    const cv::Mat under = to_float(canvas(area));
    cv::Mat result = restored_area(frame, area, patch, raw);
    const int channels = frame.channels();
    const auto edge_px = float(patch.whole ? 0 : edge_share * patch.crop.cols / scale_of(patch.transform));
    const auto inwards = [&](int place, int length) {
        return ramp(std::min(place, length - 1 - place) + 0.5F, 0, edge_px);
    };
    std::vector<float> by_column(area.width), weights(area.width);
    for (int x = 0; x < area.width; ++x) by_column[x] = patch.opacity * inwards(area.x + x, frame.cols);
    for (int y = 0; y < area.height; ++y) {
        const float by_row = inwards(area.y + y, frame.rows);
        for (int x = 0; x < area.width; ++x) weights[x] = by_column[x] * by_row;
        if (!patch.whole)
            feather(to_circle * cv::Vec3d(area.x, area.y + y, 1), to_circle * cv::Vec3d(1, 0, 0), weights);
        const auto* const old_row = under.ptr<float>(y);
        auto* const row = result.ptr<float>(y);
        for (int x = 0; x < area.width; ++x) {
            for (int i = x * channels; i < (x + 1) * channels; ++i)
                row[i] = old_row[i] + weights[x] * (row[i] - old_row[i]);
        }
    }
    converted(result, canvas.type()).copyTo(canvas(area));
}

}  // namespace unshimmer::face
