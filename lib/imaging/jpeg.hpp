#pragma once

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace unshimmer::imaging {

/// An RGB or grey picture of 8 bits after JPEG with halved chroma. A caller links opencv_imgcodecs.
inline cv::Mat after_jpeg(const cv::Mat& picture, int quality) {
    const bool is_colour = picture.channels() == 3;
    cv::Mat bgr;
    if (is_colour) cv::cvtColor(picture, bgr, cv::COLOR_RGB2BGR);
    std::vector<uchar> file;
    cv::imencode(".jpg", is_colour ? bgr : picture, file, {cv::IMWRITE_JPEG_QUALITY, quality});
    return cv::imdecode(file, is_colour ? cv::IMREAD_COLOR_RGB : cv::IMREAD_GRAYSCALE);
}

}  // namespace unshimmer::imaging
