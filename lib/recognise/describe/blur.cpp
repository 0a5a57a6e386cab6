#include "lib/recognise/describe/blur.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::recognise {

namespace {

constexpr int side = 128;
constexpr double fine_sigma = 1;  // enough to hide a sensor's noise
constexpr double coarse_sigma = 3;

/// The sum of the gradient's fourth power from the brows to the mouth. That power lets the strongest edges decide.
double edge_strength(const cv::Mat& face, double sigma) {
    const cv::Mat inner = imaging::blurred(face, sigma)(cv::Rect(38, 48, 52, 56));
    cv::Mat dx;
    cv::Mat dy;
    cv::Sobel(inner, dx, CV_32F, 1, 0);
    cv::Sobel(inner, dy, CV_32F, 0, 1);
    return cv::norm(dx.mul(dx) + dy.mul(dy), cv::NORM_L2SQR);
}

}  // namespace

float estimate_blur(const cv::Mat& picture, const imaging::Landmarks& landmarks) {
    const imaging::Landmarks upright = imaging::template_points(imaging::Template::ffhq, side);
    const cv::Mat face = imaging::warp(imaging::luma(picture), imaging::similarity(landmarks, upright), {side, side});
    const double coarse = edge_strength(face, coarse_sigma);
    if (coarse < 1e-16) return featureless;

    // A step edge of width w has a strength in proportion to w^-3, and widths add in quadrature.
    const double ratio = std::pow(edge_strength(face, fine_sigma) / coarse, 2.0 / 3);
    if (ratio <= 1) return featureless;
    const double variance = (coarse_sigma * coarse_sigma - ratio * fine_sigma * fine_sigma) / (ratio - 1);
    return std::min<float>(std::sqrt(std::max(variance, 0.0)) / imaging::eye_distance(upright), featureless);
}

}  // namespace unshimmer::recognise
