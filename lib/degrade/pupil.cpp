#include "lib/degrade/pupil.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "lib/degrade/zernike.hpp"

namespace unshimmer::degrade {
namespace {

/// Orders up to 7 are Noll's first 36 modes. A stronger atmosphere puts more than a radian beyond them.
int highest_order(double d_over_r0) { return std::max(7, static_cast<int>(std::ceil(d_over_r0))); }

/// The halo is 2 D/r0 pixels wide at half height; the side holds three of that.
int psf_side_for(double d_over_r0) { return 16 * std::max(2, static_cast<int>(std::ceil(6 * d_over_r0 / 16))); }

}  // namespace

Pupil::Pupil(double d_over_r0) : psf_side_(psf_side_for(d_over_r0)) {
    const int diameter = psf_side_ / 2;  // which is what Nyquist sampling means
    const auto on_disc = [&](cv::Point p) {
        return (cv::Point2d(p) * 2 + cv::Point2d(1, 1)) / diameter - cv::Point2d(1, 1);
    };
    for (int y = 0; y < diameter; ++y) {
        for (int x = 0; x < diameter; ++x) {
            if (cv::norm(on_disc({x, y})) <= 1) samples_.emplace_back(x, y);
        }
    }

    const std::vector<Zernike> modes = zernike_modes(highest_order(d_over_r0));
    cv::Mat1d shapes(static_cast<int>(modes.size()), static_cast<int>(samples_.size()), 0.0);
    for (int mode = 2; mode < shapes.rows; ++mode) {
        for (int i = 0; i < shapes.cols; ++i) shapes(mode, i) = modes[mode](on_disc(samples_[i]));
    }
    cv::Mat(noll_mixing(modes).t() * shapes).convertTo(screens_, CV_32F, std::pow(d_over_r0, 5.0 / 6));

    const double variance_left_out = 0.2944 * std::pow(modes.size() + 1, -std::sqrt(3) / 2);  // Noll's table IV
    scattered_ = 1 - std::exp(-variance_left_out * std::pow(d_over_r0, 5.0 / 3));
}

cv::Mat Pupil::phase(const cv::Mat& white) const { return white * screens_; }

cv::Mat Pupil::psf(const cv::Mat& white) const {
    const cv::Mat1f radians = phase(white);
    cv::Mat2f wave(psf_side_, psf_side_, cv::Vec2f());
    for (int i = 0; i < radians.cols; ++i) {
        const cv::Point at = samples_[i];
        const float centring = (at.x + at.y) % 2 == 0 ? 1 : -1;  // moves the origin to the middle of the result
        wave(at) = cv::Vec2f(std::cos(radians(i)), std::sin(radians(i))) * centring;
    }
    cv::dft(wave, wave, 0, psf_side_ / 2);

    const float energy = static_cast<float>(samples_.size()) * psf_side_ * psf_side_;  // Parseval
    cv::Mat1f psf(wave.size());
    std::transform(wave[0], wave[0] + wave.total(), psf[0],
                   [&](const cv::Vec2f& value) { return value.dot(value) / energy; });
    return psf * (1 - scattered_) + scattered_ / psf.total();
}

}  // namespace unshimmer::degrade
