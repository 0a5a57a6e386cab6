#include "lib/imaging/tone_curve.hpp"

#include <algorithm>
#include <opencv2/core.hpp>

#include "lib/imaging/pixels.hpp"

namespace unshimmer::imaging {

namespace {

/// A luma's place on a curve: the knot below it, and the weight of the knot above.
std::pair<int, float> place_of(float luma, int knots) {
    const float place = std::clamp(luma, 0.0F, 1.0F) * (knots - 1);
    const int below = std::min(int(place), knots - 2);
    return {below, place - below};
}

}  // namespace

ToneCurve::ToneCurve(const cv::Mat& picture) {
    cv::Matx<double, knots, knots> normal;
    cv::Matx<double, knots, 3> sums;
    const auto add = [&](int knot, double a, double b) {
        normal(knot, knot) += a * a;
        normal(knot, knot + 1) += a * b;
        normal(knot + 1, knot) += a * b;
        normal(knot + 1, knot + 1) += b * b;
    };
    for (int knot = 0; knot + 1 < knots; ++knot) add(knot, 1, -1);  // a knot with no pixels follows its neighbours

    const cv::Mat_<float> grey = luma(picture);
    const int step = 1 + std::max(picture.rows, picture.cols) / 64;
    for (int y = 0; y < picture.rows; y += step) {
        for (int x = 0; x < picture.cols; x += step) {
            const auto [knot, above] = place_of(grey(y, x), knots);
            add(knot, 1 - above, above);
            for (int channel = 0; channel < 3; ++channel) {
                const float tint = picture.at<cv::Vec3f>(y, x)[channel] - grey(y, x);
                sums(knot, channel) += (1 - above) * tint;
                sums(knot + 1, channel) += above * tint;
            }
        }
    }
    tints_ = normal.solve(sums, cv::DECOMP_CHOLESKY);
}

cv::Mat ToneCurve::toned(const cv::Mat& picture) const {
    const cv::Mat_<float> grey = luma(picture);
    cv::Mat_<cv::Vec3f> result(picture.size());
    for (int y = 0; y < picture.rows; ++y) {
        for (int x = 0; x < picture.cols; ++x) {
            const auto [knot, above] = place_of(grey(y, x), knots);
            for (int channel = 0; channel < 3; ++channel) {
                result(y, x)[channel] =
                    grey(y, x) + (1 - above) * tints_(knot, channel) + above * tints_(knot + 1, channel);
            }
        }
    }
    return result;
}

}  // namespace unshimmer::imaging
