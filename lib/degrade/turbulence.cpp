#include "lib/degrade/turbulence.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <unshimmer/seed.hpp>

#include "lib/degrade/operations.hpp"

namespace unshimmer::degrade {
namespace {

using std::numbers::pi;

/// The frames that one sway takes, along x and along y.
const cv::Vec2d sway_period(75, 47);

cv::Size shrunk(cv::Size size, double factor) {
    return {std::max(1, cvRound(size.width / factor)), std::max(1, cvRound(size.height / factor))};
}

/// In Nyquist pixels. Air that changed within a few of them could not be told from noise, and one blur already covers
/// a picture that is smaller than the aperture.
double aperture(const Conditions& conditions, cv::Size nyquist_size) {
    const double longer_side = std::max(nyquist_size.width, nyquist_size.height);
    return std::max(8.0, std::min(conditions.aperture_px / conditions.sampling, longer_side));
}

}  // namespace

double Path::d_over_r0() const {
    const double wavenumber = 2 * pi / wavelength_m;
    return aperture_m * std::pow(0.423 * wavenumber * wavenumber * cn2 * distance_m * 3 / 8, 3.0 / 5);
}

Turbulence::Turbulence(cv::Size scene_size, const Conditions& conditions, std::uint64_t seed)
    : conditions_(conditions),
      scene_size_(scene_size),
      frame_size_(shrunk(scene_size, conditions.shrink)),
      nyquist_size_(shrunk(frame_size_, conditions.sampling)),
      pupil_(conditions.d_over_r0),
      tilt_(nyquist_size_, aperture(conditions, nyquist_size_)),
      blur_(nyquist_size_, aperture(conditions, nyquist_size_), pupil_.psf_side()),
      mount_(nyquist_size_, conditions.shake_px / conditions.sampling, conditions.pan_px / conditions.sampling,
             mix_seed(seed, 1)),
      random_(seed),
      tilt_noise_(tilt_.noise_size(), CV_32FC2),
      pupil_noise_(blur_.cells(), pupil_.modes(), CV_32F) {
    random_.fill(tilt_noise_.reshape(1), cv::RNG::NORMAL, 0, 1);
    random_.fill(pupil_noise_, cv::RNG::NORMAL, 0, 1);
    random_.fill(sway_phase_, cv::RNG::UNIFORM, 0, 2 * pi);
}

template <class Image>
Image Turbulence::filmed(const Image& scene) {
    using namespace operations;
    CV_Assert(scene.size() == scene_size_);
    const cv::Mat2f tilt = tilt_(tilt_noise_);
    find_sources(tilt);
    Image light = resample(to_linear(scene), nyquist_size_);
    light = blur(light, blur_, [&](int cell, cv::Point centre) { return smeared(psf(cell, tilt(centre)), centre); });
    light = sample(light, sources_, warped_);
    Image frame = add_noise(to_srgb(resample(light, frame_size_)), sensor_noise(light.type()));
    advance(tilt_noise_);
    advance(pupil_noise_);
    if (conditions_.wind_px != 0) tilt_.blow(tilt_noise_, conditions_.wind_px / conditions_.sampling);
    mount_.advance();
    ++frame_;
    return frame;
}

cv::Mat Turbulence::film(const cv::Mat& scene) { return filmed(scene); }

DeviceImage Turbulence::film(const DeviceImage& scene) { return filmed(scene); }

/// One step of a first-order autoregression, which keeps the noise white in space and of variance 1.
void Turbulence::advance(cv::Mat& white) {
    cv::Mat fresh(white.size(), white.type());
    random_.fill(fresh.reshape(1), cv::RNG::NORMAL, 0, 1);
    const double kept = conditions_.correlation;
    cv::addWeighted(white, kept, fresh, std::sqrt(1 - kept * kept), 0, white);
}

cv::Mat Turbulence::psf(int cell, cv::Vec2f tilt) {
    cv::Mat white = pupil_noise_.row(cell);
    white.at<float>(0) = tilt[0];
    white.at<float>(1) = tilt[1];
    return pupil_.psf(white);
}

/// A blur drawn out along the way that its place moves while the shutter is open.
cv::Mat Turbulence::smeared(const cv::Mat& psf, cv::Point place) const {
    if (conditions_.exposure == 0 || frame_ == 0) return psf;
    const cv::Vec2d way = (sources_(place) - last_sources_(place)) * conditions_.exposure;
    const int moments = 1 + 2 * cvCeil(std::min<double>(cv::norm(way), psf.cols));
    cv::Mat sum = cv::Mat::zeros(psf.size(), CV_32F), shifted;
    for (int moment = 0; moment < moments; ++moment) {
        const cv::Vec2d by = way * ((moment + 0.5) / moments - 0.5);
        cv::warpAffine(psf, shifted, cv::Matx23d(1, 0, by[0], 0, 1, by[1]), psf.size());
        sum += shifted;
    }
    return sum / cv::sum(sum)[0];
}

/// Where each pixel's light comes from.
void Turbulence::find_sources(const cv::Mat& tilt) {
    const double reach = conditions_.sway_px / conditions_.sampling;
    const auto sway = [&](int axis) { return std::sin(2 * pi * frame_ / sway_period[axis] + sway_phase_[axis]); };
    const cv::Vec2f offset(reach * sway(0), reach * sway(1) / 2);
    const float shift = rms_shift(conditions_.d_over_r0);

    const cv::Matx23f aim = mount_.offset();
    std::swap(sources_, last_sources_);
    sources_.create(tilt.size());
    for (int y = 0; y < tilt.rows; ++y) {
        const auto* row = tilt.ptr<cv::Vec2f>(y);
        for (int x = 0; x < tilt.cols; ++x)
            sources_(y, x) = cv::Vec2f(x, y) + offset - row[x] * shift + aim * cv::Vec3f(x, y, 1);
    }
}

/// Noise of one size on sRGB values grows with the light much as photon noise does.
const cv::Mat& Turbulence::sensor_noise(int type) {
    noise_.create(frame_size_, type);
    random_.fill(noise_.reshape(1), cv::RNG::NORMAL, 0, conditions_.noise / 255);
    return noise_;
}

}  // namespace unshimmer::degrade
