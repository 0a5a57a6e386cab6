#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace unshimmer::imaging {

/// A pixel's channels, in one of the processor's vectors.
using Channels = float __attribute__((vector_size(16)));

/// A picture that can be read between its pixels, by Keys's cubic with a = -3/4. Past its edge the nearest pixel
/// repeats. `cv::remap` does the same a channel at a time, which is several times as slow, and this is much of the cost
/// of following, cutting and fusing a face.
class CubicPicture {
public:
    /// Copies a float picture of up to four channels.
    explicit CubicPicture(const cv::Mat& picture);

    cv::Size size() const { return size_; }

    /// The pixels at one row of places. Channels that the picture lacks mean nothing.
    std::vector<Channels> at(const cv::Mat2f& places) const;

    /// The `size` pixels that lie at `to_picture` of their own places.
    cv::Mat warped(const cv::Matx23d& to_picture, cv::Size size) const;

private:
    cv::Size size_;
    cv::Mat padded_;
};

}  // namespace unshimmer::imaging
