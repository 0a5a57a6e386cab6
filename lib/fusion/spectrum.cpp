#include "lib/fusion/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace unshimmer::fusion {

Rings power_of(const cv::Mat& picture) {
    // Squared, because a blurred picture's power spans six decades and a plain Hann window leaks across them.
    cv::Mat window;
    cv::createHanningWindow(window, picture.size(), CV_32F);
    cv::pow(window, 2, window);
    const double mean = picture.dot(window) / cv::sum(window)[0];
    cv::Mat2f spectrum;
    cv::dft((picture - mean).mul(window, 1 / cv::norm(window)), spectrum, cv::DFT_COMPLEX_OUTPUT);

    const int side = std::min(picture.cols, picture.rows);
    Rings power(side / 2 + 1), counts(power.size());
    for (int y = 0; y <= picture.rows / 2; ++y) {
        for (int x = 0; x < picture.cols; ++x) {
            const cv::Vec2f frequency(float(std::min(x, picture.cols - x)) / picture.cols, float(y) / picture.rows);
            const int ring = cvRound(side * cv::norm(frequency));
            if (ring > side / 2) continue;
            power[ring] += spectrum(y, x).dot(spectrum(y, x));
            ++counts[ring];
        }
    }
    std::ranges::transform(power, counts, power.begin(), std::divides());
    return power;
}

CosineFilter::CosineFilter(cv::Size size, const Rings& gains) : gains_(size) {
    const float side = std::min(size.width, size.height);
    const int last = int(gains.size()) - 1;
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const float ring = side / 2 * cv::norm(cv::Vec2f(float(x) / size.width, float(y) / size.height));
            const int below = std::min(int(ring), last);
            gains_(y, x) = std::lerp(gains[below], gains[std::min(below + 1, last)], ring - int(ring));
        }
    }
}

cv::Mat CosineFilter::operator()(const cv::Mat& picture) const {
    cv::Mat result;
    cv::dct(picture, result);
    cv::idct(result.mul(gains_), result);
    return result;
}

cv::Size CosineFilter::quick_size(cv::Size2d size) {
    return cv::Size(cv::getOptimalDFTSize(cvCeil(size.width / 2)), cv::getOptimalDFTSize(cvCeil(size.height / 2))) * 2;
}

}  // namespace unshimmer::fusion
