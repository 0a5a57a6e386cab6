#pragma once

#include <opencv2/core.hpp>
#include <vector>

#include "lib/degrade/turbulence.hpp"
#include "lib/imaging/pixels.hpp"
#include "tests/lib/imaging/portrait.hpp"

namespace unshimmer::test {

/// A scene through turbulence. The frames are independent, so that few of them give its true geometry.
inline std::vector<cv::Mat> filmed(const cv::Mat& scene, int frames, double d_over_r0) {
    degrade::Turbulence air(scene.size(), {.d_over_r0 = d_over_r0, .correlation = 0}, 7);
    std::vector<cv::Mat> all;
    while (std::ssize(all) < frames) all.push_back(air.film(scene));
    return all;
}

/// A scene through still air, with a sensor's noise.
inline std::vector<cv::Mat> noisy(const cv::Mat& scene, int frames, double sigma = 0.01) {
    std::vector<cv::Mat> all;
    while (std::ssize(all) < frames) all.push_back(imaging::clamped(with_noise(scene, sigma, 1 + int(all.size()))));
    return all;
}

/// The portrait in a mirror, whose hair, light and background all differ: to pixels, another person.
inline cv::Mat stranger_crop(int side) {
    cv::Mat stranger;
    cv::flip(portrait_crop(side), stranger, 1);
    return stranger;
}

}  // namespace unshimmer::test
