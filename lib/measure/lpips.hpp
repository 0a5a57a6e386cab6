#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "lib/network/run/network.hpp"

namespace unshimmer::measure {

/// Learned perceptual image patch similarity (Zhang, Isola, Efros, Shechtman and Wang 2018), on VGG-16.
/// Each stage runs on overlapping tiles, which gives the whole picture's result in a small part of its memory.
class Lpips {
public:
    struct Result {
        double distance = 0;
        cv::Mat features;  ///< the last tap's mean over space: a row for the picture, and one for its reference
    };

    static constexpr int least_side_px = 16;
    static constexpr int most_pixels = 2'200'000;  ///< so that 1080p fits

    /// `vgg` has torchvision's `features.N`, of any widths, and `channel_weights` has `lin0` to `lin4`.
    Lpips(network::Weights vgg, const network::Weights& channel_weights, network::Backend backend);

    static bool takes(cv::Size size) {
        return std::min(size.width, size.height) >= least_side_px && size.area() <= most_pixels;
    }

    /// The pictures are of one size, which it `takes`.
    Result operator()(const cv::Mat& picture, const cv::Mat& reference) const;

private:
    std::vector<network::Network> stages_;
};

}  // namespace unshimmer::measure
