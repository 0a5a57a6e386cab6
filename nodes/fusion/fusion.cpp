#include "nodes/fusion/fusion.hpp"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "nodes/fusion/flow.hpp"
#include "nodes/fusion/registration.hpp"
#include "nodes/imaging/pixels.hpp"

namespace unshimmer::fusion {
namespace {

/// An exposure's light in the common geometry. What falls outside it is fill.
cv::Mat registered(const Exposure& exposure, const cv::Mat& flow, cv::Size size) {
    const cv::Mat2f sources = sources_of(flow, exposure.light.size(), size);
    cv::Mat4f light;
    cv::remap(exposure.light, light, sources, cv::noArray(), cv::INTER_CUBIC, cv::BORDER_REPLICATE);
    const cv::Rect2f inside(-1, -1, exposure.light.cols + 1, exposure.light.rows + 1);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            if (light[y][x][3] < 0.9F || !inside.contains(cv::Point2f(sources[y][x]))) light[y][x][3] = 0;
        }
    }
    return light;
}

/// A weighted sum of light, with the weights' sum as its fourth channel.
class Stack {
public:
    explicit Stack(cv::Size size) : sum_(size, cv::Vec4f()) {}

    /// Fill counts for so little that it shows only where no frame has a real pixel.
    void add(const cv::Mat4f& light, const cv::Mat& cell_weights) {
        const cv::Mat1f weights = spread_over(cell_weights, sum_.size());
        for (int i = 0; i < sum_.size().area(); ++i) {
            const cv::Vec4f pixel = light[0][i];
            sum_[0][i] += cv::Vec4f(pixel[0], pixel[1], pixel[2], 1) * (weights[0][i] * (pixel[3] + 1e-6F));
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
    double shimmer_px = 0;
    for (std::size_t n = 0; n < used.size(); ++n) {
        const std::size_t i = used[n];
        const cv::Mat light = registered(exposures[i], registration.flows[i], size);
        halves[2 * n / used.size()].add(light, registration.agreement[i].mul(registration.luck[i]));
        shimmer_px += shimmer_of(registration.flows[i], size) / used.size();
    }
    Fused fused = merged(halves[0], halves[1]);
    fused.shimmer_px = shimmer_px;
    fused.used = std::move(used);
    return fused;
}

}  // namespace unshimmer::fusion
