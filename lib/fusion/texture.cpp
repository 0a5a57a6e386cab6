#include "lib/fusion/texture.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <vector>

#include "lib/fusion/flow.hpp"

namespace unshimmer::fusion {

Texture::Texture(const cv::Mat& luma) {
    const cv::Mat gradient = gradient_of(luma);
    cv::Mat squared;
    cv::transform(pooled(gradient.mul(gradient), 1), squared, cv::Matx12f(1, 1));
    const double floor = 0.3 * cv::mean(squared)[0] + 1e-9;
    contrast_ = squared + floor;
    cv::pow(squared / contrast_, 2, presence_);
}

float Texture::quantile(const cv::Mat& values, double share) const {
    constexpr double enough = 1000;
    const cv::Mat1f on_cells = spread_over(values, presence_.size());
    const int step = cvCeil(std::sqrt(presence_.total() / enough));
    std::vector<std::pair<float, float>> samples;
    double total = 0;
    for (int y = 0; y < presence_.rows; y += step) {
        for (int x = 0; x < presence_.cols; x += step)
            total += samples.emplace_back(on_cells(y, x), presence_(y, x)).second;
    }
    std::ranges::sort(samples);
    double left = share * total;
    for (const auto& [value, weight] : samples) {
        left -= weight;
        if (left <= 0) return value;
    }
    return samples.back().first;
}

}  // namespace unshimmer::fusion
