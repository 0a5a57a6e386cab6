#pragma once

#include <cstdint>
#include <opencv2/core.hpp>

#include "lib/degrade/mount.hpp"
#include "lib/degrade/pupil.hpp"
#include "lib/degrade/tilt.hpp"
#include "lib/degrade/varying_blur.hpp"

namespace unshimmer::degrade {

struct DeviceImage;

/// The air, the lens and the sensor. Pixels are those of the picture that is made.
struct Conditions {
    double d_over_r0 = 3;      ///< the aperture over Fried's parameter
    double sampling = 1;       ///< pixels in a Nyquist pixel, which is wavelength * distance / (2 * aperture)
    double aperture_px = 64;   ///< the aperture's width on the subject; blur and warp change over about this far
    double correlation = 0.6;  ///< of the air, between one frame and the next
    double noise = 2;          ///< the sensor's standard deviation, in levels of 255
    double sway_px = 0;        ///< how far the subject drifts to each side
    double shrink = 1;         ///< the scene's pixels in one pixel
    double shake_px = 0;       ///< the deviation of the camera's shake, on each axis
    double pan_px = 0;         ///< how far the camera turns to the right in each frame
    double wind_px = 0;        ///< how far the warp blows to the right in each frame
    double exposure = 0;       ///< the share of each frame's time for which the shutter is open
};

/// A level path through even turbulence, in metres.
struct Path {
    double distance_m = 0;
    double aperture_m = 0;
    double wavelength_m = 0;
    double cn2 = 0;  ///< the refractive index's structure constant, in m^(-2/3)

    /// For a spherical wave.
    double d_over_r0() const;
    double nyquist_pixel_m() const { return wavelength_m * distance_m / (2 * aperture_m); }
};

/// Films a scene through turbulence, one frame at a time: blur, then warp, in linear light, then the sensor's noise.
/// The optics are worked out on Nyquist pixels, which hold all that the lens passes.
class Turbulence {
public:
    Turbulence(cv::Size scene_size, const Conditions& conditions, std::uint64_t seed);

    cv::Size scene_size() const { return scene_size_; }

    /// The next frame of a scene of that size. Both are float pictures of sRGB values in 0..1.
    cv::Mat film(const cv::Mat& scene);

    /// The same, queued on a device. The air and the noise are still drawn here.
    DeviceImage film(const DeviceImage& scene);

private:
    template <class Image>
    Image filmed(const Image& scene);
    void advance(cv::Mat& white);
    cv::Mat psf(int cell, cv::Vec2f tilt);
    cv::Mat smeared(const cv::Mat& psf, cv::Point place) const;
    void find_sources(const cv::Mat& tilt);
    const cv::Mat& sensor_noise(int type);

    Conditions conditions_;
    cv::Size scene_size_;
    cv::Size frame_size_;
    cv::Size nyquist_size_;
    Pupil pupil_;
    TiltField tilt_;
    VaryingBlur blur_;
    Mount mount_;
    cv::RNG random_;
    cv::Vec2d sway_phase_;
    cv::Mat tilt_noise_;
    cv::Mat pupil_noise_;  ///< a row for each cell of the blur
    int frame_ = 0;

    // Kept between frames, because fresh pages cost as much as filling them.
    cv::Mat2f sources_, last_sources_;
    cv::Mat warped_, noise_;
};

}  // namespace unshimmer::degrade
