#include "lib/pairs/spoil.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "lib/degrade/elastic.hpp"
#include "lib/fusion/deconvolution.hpp"
#include "lib/imaging/jpeg.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/pairs/camera.hpp"
#include "lib/pairs/damage.hpp"
#include "lib/pairs/filming.hpp"

namespace unshimmer::pairs {
namespace {

/// Lengths here are in the pixels of a face of this side, and ElasticAug's in those of twice that.
constexpr double unit_side = 256;

constexpr double weakest = 1, strongest = 5.5, strength_step = 0.25;  // D/r0

struct Sensor {
    int side;
    double noise;  ///< in levels of 255
    bool may_compress = true;
};

/// Samples a face at the sensor's side, adds noise, compresses half of the time, and enlarges it to `size`.
cv::Mat sensed(const cv::Mat& face, const Sensor& sensor, cv::Size size, Dice& dice) {
    const int side = std::min(sensor.side, size.width);
    cv::Mat frame = imaging::resample(imaging::converted(face, CV_8UC3), {side, side});
    frame = with_noise(frame, sensor.noise, dice.chance(0.6), dice);
    if (sensor.may_compress && dice.chance(0.5)) frame = imaging::after_jpeg(frame, cvRound(dice.uniform(62, 96)));
    cv::resize(frame, frame, size, 0, 0, dice.one_of({cv::INTER_LINEAR, cv::INTER_CUBIC}));
    return frame;
}

/// ElasticAug's Gaussian blur alone, which is anisotropic half of the time.
cv::Mat softened(const cv::Mat& face, double least_sigma, double most_sigma, Dice& dice) {
    const double sigma = dice.uniform(least_sigma, most_sigma);
    degrade::ElasticValues values{
        .blur_sigma_x = 2 * sigma, .blur_sigma_y = 2 * sigma, .shrink = 2 * unit_side / face.cols};
    if (dice.chance(0.5)) {
        values.blur_sigma_y = 2 * std::clamp(sigma * std::exp(dice.uniform(-0.6, 0.6)), least_sigma, most_sigma);
        values.blur_angle = dice.uniform(0, std::numbers::pi);
    }
    values.blur_kernel = 2 * cvCeil(3 * std::max(values.blur_sigma_x, values.blur_sigma_y)) + 5;
    return degrade::elastic_degrade(face, values, dice.generator());
}

cv::Mat bent(const cv::Mat& face, double rms, std::initializer_list<int> bumps, Dice& dice) {
    return wobbled(face, rms * face.cols / unit_side, dice.one_of(bumps), dice);
}

/// A face with a pixel for each Nyquist pixel of some lens.
cv::Mat at_nyquist(const cv::Mat& face, Dice& dice) {
    const int side = dice.one_of({51, 64, 77, 90, 102, 128});
    return imaging::resample(face, {side, side});
}

/// Blurs by one point spread function, or by two that blend across the picture; mostly on linear light, as a lens does.
cv::Mat through_lens(const cv::Mat& face, const cv::Mat& psf, const cv::Mat& other_psf, Dice& dice) {
    const bool linear = dice.chance(0.7);
    const cv::Mat light = linear ? imaging::to_linear(face) : imaging::to_float(face);
    cv::Mat result;
    cv::filter2D(light, result, -1, psf);
    if (!other_psf.empty()) {
        cv::Mat other, share(3, 3, CV_32F);
        cv::filter2D(light, other, -1, other_psf);
        dice.generator().fill(share, cv::RNG::UNIFORM, 0, 1);
        cv::resize(share, share, face.size());
        cv::blendLinear(result, other, share, 1 - share, result);
    }
    return linear ? imaging::to_srgb(result) : result;
}

cv::Mat elastic(const cv::Mat& face, Dice& dice) {
    const cv::Mat seen = softened(bent(face, dice.uniform(0, 1.6), {8, 12, 20}, dice), 2, 12, dice);
    const Sensor sensor{dice.one_of({32, 48, 64, 96, 128, 192, 256}),
                        std::pow(dice.uniform(), 2) * 20 * std::min(face.cols / unit_side, 1.0)};
    return sensed(seen, sensor, face.size(), dice);
}

cv::Mat mild(const cv::Mat& face, Dice& dice) {
    const Sensor sensor{dice.one_of({32, 48, 64, 96, 128, 256, face.cols}), std::pow(dice.uniform(), 3) * 8};
    return sensed(softened(face, 0.01, 2.5, dice), sensor, face.size(), dice);
}

cv::Mat as_published(const cv::Mat& face, degrade::ElasticPreset preset, Dice& dice) {
    return degrade::elastic_degrade(face, degrade::draw_elastic_values(preset, dice.generator()), dice.generator());
}

}  // namespace

Spoiler::Spoiler(double filmed_share) : filmed_share_(filmed_share) {
    for (int i = 0; weakest + i * strength_step <= strongest; ++i) pupils_.emplace_back(weakest + i * strength_step);
}

std::string_view Spoiler::draw_kind(Dice& dice) const {
    constexpr std::array kinds{"elastic", "turbulence", "mild", "recorded", "averaged", "filmed"};
    return kinds.at(dice.weighted(std::array{0.25, 0.25, 0.15, 0.1, 0.25 - filmed_share_, filmed_share_}));
}

std::string_view Spoiler::draw_kind_for_range(Dice& dice) const {
    constexpr std::array kinds{"none", "mild", "turbulence", "averaged", "deconvolved", "still", "damaged", "no-face"};
    return kinds.at(dice.weighted(std::array{0.17, 0.08, 0.05, 0.05, 0.45 - filmed_share_, filmed_share_, 0.17, 0.03}));
}

cv::Mat Spoiler::operator()(const cv::Mat& face, std::string_view kind, Dice& dice) const {
    if (kind == "elastic") return elastic(face, dice);
    if (kind == "turbulence") return one_frame(face, dice);
    if (kind == "averaged") return averaged(face, dice);
    if (kind == "filmed") return filmed_and_fused(face, dice);
    if (kind == "deconvolved") return deconvolved(face, dice);
    if (kind == "still") return filmed_still(face, dice);
    if (kind == "damaged") return damaged(face, dice);
    if (kind == "recorded") return recorded(face, dice);
    if (kind == "no-face") return no_face(face, dice);
    if (kind == "none") return face;
    if (kind == "mild") return mild(face, dice);
    if (kind == "lttgan") return as_published(face, degrade::ElasticPreset::lttgan, dice);
    if (kind == "atddpm") return as_published(face, degrade::ElasticPreset::atddpm, dice);
    if (kind == "blind") return as_published(face, degrade::ElasticPreset::blind, dice);
    throw std::invalid_argument("there is no degradation `" + std::string(kind) + "`");
}

cv::Mat Spoiler::one_frame(const cv::Mat& face, Dice& dice) const {
    const double strength = dice.uniform(weakest, strongest);
    const int exposures = dice.one_of({1, 1, 4});
    const std::array blurs{psf(strength, exposures, dice), psf(strength, exposures, dice)};
    const Sensor sensor{dice.one_of({48, 56, 64, 80, 96, 128, 192}), std::pow(dice.uniform(), 2) * 10};
    const cv::Mat moved = bent(face, std::pow(dice.uniform(0, 1.3), 1.5) * strength, {4, 5, 7}, dice);
    return sensed(through_lens(at_nyquist(moved, dice), blurs[0], blurs[1], dice), sensor, face.size(), dice);
}

cv::Mat Spoiler::averaged(const cv::Mat& face, Dice& dice) const {
    const double strength = dice.uniform(weakest, 5);
    const Sensor sensor{dice.one_of({48, 64, 80, 96, 128, 256}), std::pow(dice.uniform(), 2) * 2, false};
    return sensed(evenly_blurred(face, strength, dice), sensor, face.size(), dice);
}

cv::Mat Spoiler::deconvolved(const cv::Mat& face, Dice& dice) const {
    const double strength = dice.uniform(2, strongest);
    cv::Mat blurred = evenly_blurred(face, strength, dice);
    if (dice.chance(0.3)) {  // a codec repeats its errors from frame to frame, so fusing leaves some
        blurred = imaging::after_jpeg(imaging::converted(blurred, CV_8UC3), cvRound(dice.uniform(80, 98)));
    }
    const cv::Mat light = imaging::to_linear(blurred);
    const double deviation = dice.log_uniform(4e-4, 3e-3);
    const auto noise = [&] {
        cv::Mat white(light.size(), CV_32FC3);
        dice.generator().fill(white.reshape(1), cv::RNG::NORMAL, 0, deviation);
        return imaging::resample(white, face.size());
    };
    const cv::Mat seen = imaging::to_srgb(imaging::resample(light, face.size()) + noise());
    const fusion::Evidence evidence{std::min(1.0, static_cast<double>(light.cols) / face.cols), imaging::luma(noise())};
    return imaging::converted(fusion::deconvolve(seen, evidence).crop, CV_8UC3);
}

/// At the lens's Nyquist pixels.
cv::Mat Spoiler::evenly_blurred(const cv::Mat& face, double d_over_r0, Dice& dice) const {
    const cv::Mat seen = at_nyquist(bent(face, dice.uniform(0, 0.2) * d_over_r0, {4}, dice), dice);
    cv::Mat blur = psf(d_over_r0, 8, dice);
    cv::GaussianBlur(blur, blur, {}, dice.uniform(0.1, 2) * seen.cols / unit_side);  // what registering leaves
    return through_lens(seen, blur, {}, dice);
}

/// The mean of some short exposures, each without its tilt.
cv::Mat Spoiler::psf(double d_over_r0, int exposures, Dice& dice) const {
    const degrade::Pupil& pupil = pupils_.at(std::lround((d_over_r0 - weakest) / strength_step));
    cv::Mat sum = cv::Mat::zeros(pupil.psf_side(), pupil.psf_side(), CV_32F), white(1, pupil.modes(), CV_32F);
    for (int i = 0; i < exposures; ++i) {
        dice.generator().fill(white, cv::RNG::NORMAL, 0, 1);
        sum += pupil.psf(white);
    }
    return sum / exposures;
}

}  // namespace unshimmer::pairs
