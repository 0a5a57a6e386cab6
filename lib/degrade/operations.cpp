#include "lib/degrade/operations.hpp"

#include <opencv2/imgproc.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::degrade::operations {

cv::Mat beside(const cv::Mat&, const cv::Mat& matrix) { return matrix; }

cv::Mat on_host(const cv::Mat& image) { return image; }

cv::Mat at_depth(const cv::Mat& image, int depth) {
    return imaging::converted(image, CV_MAKETYPE(depth, image.channels()));
}

cv::Mat to_linear(const cv::Mat& image) { return imaging::to_linear(image); }

cv::Mat to_srgb(const cv::Mat& image) { return imaging::to_srgb(image); }

cv::Mat resample(const cv::Mat& image, cv::Size size) { return imaging::resample(image, size); }

cv::Mat resize(const cv::Mat& image, cv::Size size) {
    if (size == image.size()) return image;
    cv::Mat result;
    cv::resize(image, result, size);
    return result;
}

cv::Mat filter(const cv::Mat& image, const cv::Mat& kernel) {
    cv::Mat result;
    cv::filter2D(image, result, -1, kernel);
    return result;
}

cv::Mat filter(const cv::Mat& image, const cv::Mat& across, const cv::Mat& down) {
    cv::Mat result;
    cv::sepFilter2D(image, result, -1, across, down);
    return result;
}

cv::Mat blur(const cv::Mat& image, VaryingBlur& cells, const VaryingBlur::PsfOfCell& psf_of) {
    return cells(image, psf_of);
}

cv::Mat displace(const cv::Mat& image, cv::Mat by_x, cv::Mat by_y) {
    for (int y = 0; y < image.rows; ++y) {
        for (int x = 0; x < image.cols; ++x) {
            by_x.at<float>(y, x) += x;
            by_y.at<float>(y, x) += y;
        }
    }
    cv::Mat result;
    cv::remap(image, result, by_x, by_y, cv::INTER_LINEAR, cv::BORDER_REFLECT_101);
    return result;
}

cv::Mat sample(const cv::Mat& image, const cv::Mat& places, cv::Mat& spare) {
    cv::remap(image, spare, places, cv::noArray(), cv::INTER_CUBIC, cv::BORDER_REFLECT_101);
    return spare;
}

cv::Mat add_noise(const cv::Mat& image, cv::Mat noise) {
    noise += image;
    return imaging::clamped(noise);
}

}  // namespace unshimmer::degrade::operations
