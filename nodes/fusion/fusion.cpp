#include "nodes/fusion/fusion.hpp"

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <opencv2/core/hal/intrin.hpp>
#include <utility>

#include "nodes/fusion/flow.hpp"
#include "nodes/fusion/in_parallel.hpp"
#include "nodes/fusion/registration.hpp"
#include "nodes/imaging/pixels.hpp"

namespace unshimmer::fusion {
namespace {

using Four = cv::v_float32x4;

/// The weights of four samples for a point `t` past the second, by Keys's cubic with OpenCV's a = -3/4.
std::array<float, 4> cubic_weights(float t) {
    const float u = 1 - t;
    const auto inner = [](float d) { return (1.25F * d - 2.25F) * d * d + 1; };
    return {-0.75F * t * u * u, inner(t), inner(u), -0.75F * u * t * t};
}

/// What `cv::remap` gives with a cubic and replicated borders. Most of fusing is this, and taking a pixel's four
/// channels as one vector makes it several times as fast.
cv::Vec4f sampled(const cv::Mat4f& light, cv::Point2f at) {
    const int left = cvFloor(at.x), top = cvFloor(at.y);
    const auto across = cubic_weights(at.x - left), down = cubic_weights(at.y - top);
    Four sum = cv::v_setzero_f32();
    for (int x = 0; x < 4; ++x) {
        const int column = std::clamp(left + x - 1, 0, light.cols - 1);
        const auto tap = [&](int y) {
            return cv::v_mul(cv::v_load(light(std::clamp(top + y - 1, 0, light.rows - 1), column).val),
                             cv::v_setall_f32(down[y]));
        };
        sum = cv::v_fma(cv::v_add(cv::v_add(tap(0), tap(1)), cv::v_add(tap(2), tap(3))), cv::v_setall_f32(across[x]),
                        sum);
    }
    cv::Vec4f pixel;
    cv::v_store(pixel.val, sum);
    return pixel;
}

/// A weighted sum of light, with the weights' sum as its fourth channel.
class Stack {
public:
    explicit Stack(cv::Size size) : sum_(size, cv::Vec4f()) {}

    /// Fill, and what falls outside the exposure, count for so little that they show only where no frame has a pixel.
    void add(const cv::Mat4f& light, const cv::Mat& flow, const cv::Mat& cell_weights) {
        const cv::Mat2f sources = sources_of(flow, light.size(), sum_.size());
        const cv::Mat1f weights = spread_over(cell_weights, sum_.size());
        const cv::Rect2f inside(-1, -1, light.cols + 1, light.rows + 1);
        for (int i = 0; i < sum_.size().area(); ++i) {
            const cv::Point2f source = sources[0][i];
            cv::Vec4f pixel = sampled(light, source);
            const bool real = std::exchange(pixel[3], 1.0F) > 0.9F && inside.contains(source);
            sum_[0][i] += pixel * (weights[0][i] * (real ? 1 : 1e-6F));
        }
    }

    friend Fused merged(const Stack& earlier, const Stack& later) {
        cv::Mat3f light(earlier.sum_.size());
        cv::Mat3f noise(light.size());
        for (int i = 0; i < light.size().area(); ++i) {
            const cv::Vec4f a = earlier.sum_[0][i];
            const cv::Vec4f b = later.sum_[0][i];
            const float total = a[3] + b[3];
            // Scaled so that it varies as much as the mean does, whatever the two halves' weights.
            const float balance = 1 / (total * std::sqrt(a[3] * b[3]) + 1e-20F);
            for (int c = 0; c < 3; ++c) {
                light[0][i][c] = (a[c] + b[c]) / total;
                noise[0][i][c] = (a[c] * b[3] - b[c] * a[3]) * balance;
            }
        }
        return {light, imaging::luma(noise)};
    }

private:
    cv::Mat4f sum_;
};

/// The median, so that things that move do not count.
double shimmer_of(const cv::Mat& flow, cv::Size size) {
    cv::Mat departure;
    cv::multiply(flow - cv::mean(flow), cv::Scalar(size.width, size.height), departure);
    return imaging::quantile(cv::abs(departure), 0.5);
}

}  // namespace

Fused fuse(std::span<const Exposure> exposures, std::size_t anchor, Effort effort) {
    const Registration registration = register_burst(exposures, anchor, effort);
    std::vector<std::size_t> used;
    for (std::size_t i = 0; i < exposures.size(); ++i) {
        if (cv::countNonZero(registration.agreement[i]) > 0) used.push_back(i);
    }

    const cv::Size size = exposures[anchor].light.size();
    std::array halves{Stack(size), Stack(size)};
    in_parallel(halves.size(), [&](std::size_t half) {
        for (std::size_t n = 0; n < used.size(); ++n) {
            if (2 * n / used.size() != half) continue;
            const std::size_t i = used[n];
            halves[half].add(exposures[i].light, registration.flows[i],
                             registration.agreement[i].mul(registration.luck[i]));
        }
    });
    Fused fused = merged(halves[0], halves[1]);
    for (const std::size_t i : used) fused.shimmer_px += shimmer_of(registration.flows[i], size) / used.size();
    fused.used = std::move(used);
    return fused;
}

}  // namespace unshimmer::fusion
