#include "lib/fusion/fusion.hpp"

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <utility>

#include "lib/fusion/layer.hpp"
#include "lib/imaging/in_parallel.hpp"
#include "lib/imaging/pixels.hpp"

namespace unshimmer::fusion {
namespace {

/// A weighted sum of light, with the weights' sum as its fourth channel.
class Stack {
public:
    explicit Stack(cv::Size size) : size_(size), sum_(size.area()) {}

    void add(const imaging::CubicPicture& light, const cv::Mat& flow, const cv::Mat& cell_weights) {
        Layer layer(light, flow, cell_weights, size_);
        for (int y = 0; y < size_.height; ++y) layer.add_row(y, &sum_[std::size_t(y) * size_.width]);
    }

    friend Fused merged(const Stack& earlier, const Stack& later) {
        cv::Mat3f light(earlier.size_);
        cv::Mat3f noise(light.size());
        for (int i = 0; i < light.size().area(); ++i) {
            const imaging::Channels a = earlier.sum_[i], b = later.sum_[i];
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
    cv::Size size_;
    std::vector<imaging::Channels> sum_;
};

/// Kish's effective sample size.
cv::Mat support_of(const std::vector<cv::Mat>& weights) {
    cv::Mat sum = cv::Mat::zeros(weights.front().size(), CV_32F), squares = sum.clone();
    for (const cv::Mat& weight : weights) {
        sum += weight;
        squares += weight.mul(weight);
    }
    return cv::max(sum.mul(sum) / (squares + 1e-20), 1);
}

}  // namespace

Fused fuse(std::span<const Exposure> exposures, std::size_t anchor, Effort effort, Subject subject) {
    return fuse(exposures, anchor, register_burst(exposures, anchor, effort, subject));
}

Fused fuse(std::span<const Exposure> exposures, std::size_t anchor, const Registration& registration) {
    std::vector<std::size_t> used;
    std::vector<cv::Mat> weights;
    for (std::size_t i = 0; i < exposures.size(); ++i) {
        if (cv::countNonZero(registration.agreement[i]) == 0) continue;
        used.push_back(i);
        weights.push_back(registration.agreement[i].mul(registration.luck[i]));
    }

    const cv::Size size = exposures[anchor].size();
    std::array halves{Stack(size), Stack(size)};
    imaging::in_parallel(halves.size(), [&](std::size_t half) {
        for (std::size_t n = 0; n < used.size(); ++n) {
            if (2 * n / used.size() == half)
                halves[half].add(exposures[used[n]].light(), registration.flows[used[n]], weights[n]);
        }
    });
    Fused fused = merged(halves[0], halves[1]);
    fused.support = support_of(weights);
    fused.shimmer_px = registration.shimmer_px;
    fused.used = std::move(used);
    return fused;
}

}  // namespace unshimmer::fusion
