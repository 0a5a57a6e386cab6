#pragma once

#include <opencv2/core/mat.hpp>

namespace unshimmer::media {

/// How stored pixels are turned to stand upright: first the transposition, then the mirrors.
struct Orientation {
    bool transposed = false;
    bool mirror_x = false;
    bool mirror_y = false;

    bool operator==(const Orientation&) const = default;

    /// From EXIF's codes 1 to 8. Any other code means upright, as it does to viewers.
    static Orientation from_exif(int code);

    Orientation inverse() const { return transposed ? Orientation{true, mirror_y, mirror_x} : *this; }

    /// The turned pixels, which are shared with `image` if there is nothing to do.
    cv::Mat apply(const cv::Mat& image) const;
};

}  // namespace unshimmer::media
