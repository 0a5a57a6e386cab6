#pragma once

#include <opencv2/core.hpp>

namespace unshimmer::degrade {

struct DeviceImage;

/// ElasticAug as in LTT-GAN (Mei and Patel) or AT-DDPM (Nair, Mei and Patel), or the blur, shrink, noise and JPEG that
/// blind face restorers learn on.
enum class ElasticPreset { lttgan, atddpm, blind };

/// One degradation. Lengths are in the pixels of a picture whose shorter side is 512, and scale with the picture.
struct ElasticValues {
    double warp_alpha = 0;  ///< 0 for no warp
    double warp_sigma = 10;
    int blur_kernel = 41;  ///< the width at which the Gaussian is cut off
    double blur_sigma_x = 1;
    double blur_sigma_y = 1;
    double blur_angle = 0;  ///< in radians
    double shrink = 1;      ///< the shorter side is sampled at 512 / shrink pixels
    double noise = 0;       ///< the deviation, of 255
    int jpeg_quality = 0;   ///< 0 for no JPEG
};

ElasticValues draw_elastic_values(ElasticPreset preset, cv::RNG& random);

/// One axis of the warp, in pixels: uniform noise under a Gaussian that is cut to 2.6 sigma, times alpha.
/// `scale` is the size of the picture over the size that `values` are given for.
cv::Mat elastic_field(cv::Size size, double scale, const ElasticValues& values, cv::RNG& random);

/// Warps, blurs, shrinks, adds noise, compresses and enlarges. The result has the picture's size and type.
cv::Mat elastic_degrade(const cv::Mat& picture, const ElasticValues& values, cv::RNG& random);

/// The same, queued on a device. It waits only if there is JPEG, which the host does.
DeviceImage elastic_degrade(const DeviceImage& picture, const ElasticValues& values, cv::RNG& random);

}  // namespace unshimmer::degrade
