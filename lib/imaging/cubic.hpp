#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

#include "lib/imaging/pixels.hpp"

namespace unshimmer::imaging {

/// A pixel's red, green, blue and opacity, in one of the processor's vectors.
using Channels = float __attribute__((vector_size(16)));

/// A picture that can be read between its pixels, by Keys's cubic with a = -3/4. Past its edge the nearest pixel
/// repeats. `cv::remap` does the same a channel at a time, which is several times as slow, and this is much of the cost
/// of following, cutting and fusing a face.
class CubicPicture {
public:
    using Decoder = cv::Mat (*)(const cv::Mat&);

    /// Copies a grey or RGB picture, as `decode` makes floats of it. It is opaque, except where a CV_8UC1 `mask` is 0.
    explicit CubicPicture(const cv::Mat& picture, Decoder decode = to_float, const cv::Mat& mask = {});

    cv::Size size() const { return size_; }

    /// Gives `pixels` those at as many `places`.
    void read(std::span<const cv::Point2f> places, Channels* pixels) const;

    /// The `size` pixels that lie at `to_picture` of their own places, as floats with the picture's channels.
    cv::Mat warped(const cv::Matx23d& to_picture, cv::Size size) const;

private:
    cv::Size size_;
    int channels_;
    cv::Mat padded_;  ///< of `Channels`
};

/// Writes pixels as one row of a float picture, which is grey or RGB.
void store(std::span<const Channels> pixels, cv::Mat row);

}  // namespace unshimmer::imaging
