#include "lib/pairs/camera.hpp"

#include <opencv2/imgproc.hpp>

namespace unshimmer::pairs {

cv::Mat wobbled(const cv::Mat& picture, double rms_px, int bumps, Dice& dice) {
    cv::Mat field(bumps, bumps, CV_32FC2);
    dice.generator().fill(field.reshape(1), cv::RNG::NORMAL, 0, 1);
    cv::resize(field - cv::mean(field), field, picture.size(), 0, 0, cv::INTER_CUBIC);
    field *= rms_px * std::sqrt(2 * field.total()) / cv::norm(field);
    cv::Mat result;
    cv::remap(picture, result, field, cv::noArray(), cv::INTER_LINEAR | cv::WARP_RELATIVE_MAP, cv::BORDER_REFLECT);
    return result;
}

cv::Mat with_noise(const cv::Mat& picture, double levels, bool coloured, Dice& dice) {
    cv::Mat noise(picture.size(), coloured ? CV_16SC3 : CV_16SC1);
    dice.generator().fill(noise.reshape(1), cv::RNG::NORMAL, 0, levels);
    if (!coloured) cv::merge(std::vector(3, noise), noise);
    cv::Mat result;
    cv::add(picture, noise, result, cv::noArray(), CV_8U);
    return result;
}

}  // namespace unshimmer::pairs
