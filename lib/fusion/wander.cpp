#include "lib/fusion/wander.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "lib/fusion/flow.hpp"
#include "lib/imaging/pixels.hpp"

namespace unshimmer::fusion {
namespace {

/// A cell moves if fewer than these shares of the frames agree with the anchor there.
constexpr float few = 0.35F, enough = 0.6F;

/// A cell's jerk over its spread is about 1 to 2 in turbulence, and mostly under a half on things that move.
constexpr float smooth = 0.6F, jerky = 0.95F;

/// A cell also moves if it wanders both smoothly and this many times as far as the quieter parts of the picture.
/// Neither is enough alone: slow air is smooth, and distant things shimmer more than near ones.
constexpr float near = 1.5F, far = 2.5F;

/// The median of a Gaussian's magnitude, in deviations.
constexpr double median_magnitude = 0.6745;

}  // namespace

Wander::Wander(std::span<const cv::Mat> flows, std::span<const cv::Mat> weights, cv::Size size)
    : mean_(flows.front().size(), cv::Vec2f()),
      share_(mean_.size(), 1e-6F),
      spread_px_(mean_.size(), 0.0F),
      jerk_px_(mean_.size(), 0.0F) {
    const cv::Vec2f to_px(size.width, size.height);
    const auto variance_of = [&](const cv::Vec2f& flow) { return flow.mul(to_px).dot(flow.mul(to_px)) / 2; };
    const int cells = mean_.size().area();
    std::vector<cv::Mat1f> counts;
    counts.reserve(weights.size());
    for (const cv::Mat& weight : weights) counts.emplace_back(spread_over(weight, mean_.size()));
    cv::Mat1f triples(mean_.size(), 1e-6F);

    for (std::size_t i = 0; i < flows.size(); ++i) {
        const auto* flow = flows[i].ptr<cv::Vec2f>();
        for (int cell = 0; cell < cells; ++cell) {
            const float weight = counts[i][0][cell];
            mean_[0][cell] += flow[cell] * weight;
            share_[0][cell] += weight;
            spread_px_[0][cell] += variance_of(flow[cell]) * weight;
        }
        if (i < 2) continue;
        const auto *last = flows[i - 1].ptr<cv::Vec2f>(), *before = flows[i - 2].ptr<cv::Vec2f>();
        for (int cell = 0; cell < cells; ++cell) {
            const float weight = counts[i][0][cell] * counts[i - 1][0][cell] * counts[i - 2][0][cell];
            jerk_px_[0][cell] += variance_of(flow[cell] - 2 * last[cell] + before[cell]) * weight;
            triples[0][cell] += weight;
        }
    }
    for (int cell = 0; cell < cells; ++cell) {
        const float total = share_[0][cell];
        mean_[0][cell] /= total;
        spread_px_[0][cell] = std::sqrt(std::max(0.0F, spread_px_[0][cell] / total - variance_of(mean_[0][cell])));
        jerk_px_[0][cell] = flows.size() > 2 ? std::sqrt(jerk_px_[0][cell] / triples[0][cell]) : spread_px_[0][cell];
    }
    share_ /= double(flows.size());
}

cv::Mat Wander::stillness(const Texture& texture) const {
    const float quiet = texture.quantile(spread_px_, 0.25) + 1e-3F;
    cv::Mat1f still(mean_.size());
    for (int cell = 0; cell < still.size().area(); ++cell) {
        const float spread = spread_px_[0][cell] + 1e-6F;
        const float glides = 1 - imaging::ramp(jerk_px_[0][cell] / spread, smooth, jerky);
        still[0][cell] =
            imaging::ramp(share_[0][cell], few, enough) * (1 - glides * imaging::ramp(spread / quiet, near, far));
    }
    cv::erode(still, still, cv::Mat());
    return still;
}

cv::Mat Wander::mean(const cv::Mat& anchor_flow, const cv::Mat& stillness) const {
    return anchor_flow - filled(anchor_flow - mean_, stillness);
}

double Wander::shimmer_px(const Texture& texture) const {
    const float is_air = imaging::ramp(texture.quantile(jerk_px_ / (spread_px_ + 1e-6), 0.5), smooth, jerky);
    return is_air * median_magnitude * texture.quantile(spread_px_, 0.5);
}

}  // namespace unshimmer::fusion
