#include "lib/degrade/tilt.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "lib/degrade/zernike.hpp"

namespace unshimmer::degrade {
namespace {

using std::numbers::pi;

/// Tilt has under 0.1 % of its variance at frequencies that this many points an aperture cannot hold.
constexpr double points_per_aperture = 4;

/// The drawn field is periodic. It runs on for this many apertures, so that opposite edges are not neighbours.
constexpr double margin_apertures = 24;

/// The integral of z^(-14/3) J_2(z)^2 from 0 to infinity (Weber and Schafheitlin).
double tilt_integral() {
    constexpr double power = 14.0 / 3;
    return std::tgamma(power) * std::tgamma((5 - power) / 2) /
           (std::pow(2, power) * std::pow(std::tgamma((1 + power) / 2), 2) * std::tgamma((5 + power) / 2));
}

/// The variance of both axes together, for each unit of area at a frequency of z / pi cycles an aperture.
double tilt_spectrum(double z) {
    static const double total = pi * tilt_integral();
    return std::pow(z, -17.0 / 3) * std::pow(std::cyl_bessel_j(2, z), 2) / total;
}

int signed_index(int index, int count) { return index < (count + 1) / 2 ? index : index - count; }

}  // namespace

double rms_shift(double d_over_r0) {
    const Zernike tilt{1, 1};
    return 4 / pi * std::sqrt(noll_covariance(tilt, tilt)) * std::pow(d_over_r0, 5.0 / 6);
}

TiltField::TiltField(cv::Size size, double aperture_px)
    : size_(size), step_px_(std::max(1, static_cast<int>(aperture_px / points_per_aperture))) {
    const double step = step_px_ / aperture_px;
    const auto points = [&](int length_px) {
        return cv::getOptimalDFTSize(cvCeil((length_px / aperture_px + margin_apertures) / step));
    };
    cv::Mat2f amplitude(points(size.height), points(size.width), cv::Vec2f());
    const cv::Size2d cell(pi / (amplitude.cols * step), pi / (amplitude.rows * step));

    cv::Vec2d drawn;
    for (int y = 0; y < amplitude.rows; ++y) {
        for (int x = y == 0 ? 1 : 0; x < amplitude.cols; ++x) {
            const cv::Vec2d z(signed_index(x, amplitude.cols) * cell.width,
                              signed_index(y, amplitude.rows) * cell.height);
            const cv::Vec2d value = cv::normalize(z) * std::sqrt(tilt_spectrum(cv::norm(z)) * cell.area());
            amplitude(y, x) = value;
            drawn += value.mul(value);
        }
    }
    // What is left lies in eddies larger than the field, which shift all of it alike.
    amplitude(0, 0) = cv::Vec2d(std::sqrt(1 - drawn[0]), std::sqrt(1 - drawn[1]));
    amplitude_ = amplitude;
}

cv::Mat TiltField::operator()(const cv::Mat& white) const {
    // Cubic interpolation needs two points beyond each edge.
    const cv::Rect needed(0, 0, size_.width / step_px_ + 5, size_.height / step_px_ + 5);
    std::array<cv::Mat, 2> axes;
    for (int axis = 0; axis < 2; ++axis) {
        cv::Mat amplitude;
        cv::extractChannel(amplitude_, amplitude, axis);
        cv::Mat waves;
        cv::merge(std::array{amplitude, amplitude}, waves);
        waves = waves.mul(white);
        waves.at<cv::Vec2f>(0, 0) = {amplitude.at<float>(0, 0) * white.at<cv::Vec2f>(0, 0)[axis], 0};
        cv::dft(waves, waves);
        cv::extractChannel(waves(needed), axes[axis], 0);
    }
    cv::Mat field;
    cv::merge(axes, field);
    cv::resize(field, field, {}, step_px_, step_px_, cv::INTER_CUBIC);
    return field(cv::Rect({2 * step_px_, 2 * step_px_}, size_));
}

void TiltField::blow(cv::Mat2f white, double by_px) const {
    cv::Mat2f turns(1, white.cols);
    for (int x = 0; x < white.cols; ++x) {
        const double angle = 2 * pi * signed_index(x, white.cols) * by_px / (white.cols * step_px_);
        turns(x) = cv::Vec2d(std::cos(angle), std::sin(angle));
    }
    cv::mulSpectrums(white, cv::repeat(turns, white.rows, 1), white, 0);
}

}  // namespace unshimmer::degrade
