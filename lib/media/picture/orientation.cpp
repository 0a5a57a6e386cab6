#include "lib/media/picture/orientation.hpp"

#include <opencv2/core.hpp>

namespace unshimmer::media {

Orientation Orientation::from_exif(int code) {
    if (code < 1 || code > 8) return {};
    const int corner = (code - 1) % 4;  // clockwise from the top left: where the first stored pixel is shown
    return {.transposed = code > 4, .mirror_x = corner == 1 || corner == 2, .mirror_y = corner >= 2};
}

cv::Mat Orientation::apply(const cv::Mat& image) const {
    if (image.empty()) return image;
    cv::Mat turned = transposed ? image.t() : image;
    if (!mirror_x && !mirror_y) return turned;
    cv::Mat mirrored;
    cv::flip(turned, mirrored, mirror_x && mirror_y ? -1 : int{mirror_x});
    return mirrored;
}

}  // namespace unshimmer::media
