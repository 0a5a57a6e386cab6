#include "lib/pairs/reading.hpp"

#include <opencv2/core.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/media/picture/picture.hpp"

namespace unshimmer::pairs {

cv::Mat read_rgb(const std::filesystem::path& file) {
    cv::Mat image = media::read_picture(file, [](const std::string&) {}).image;
    if (image.depth() != CV_8U) image *= imaging::exposure_gain(image);
    return imaging::converted(image, CV_8UC3);
}

cv::Mat Memory::kept(const cv::Mat& picture) {
    const std::size_t bytes = picture.total() * picture.elemSize();
    if (bytes > bytes_left_) return {};
    bytes_left_ -= bytes;
    return picture;
}

}  // namespace unshimmer::pairs
