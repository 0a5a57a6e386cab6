#include "lib/fusion/filter_input.hpp"

#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "lib/fusion/flow.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/network/models/filter.hpp"

namespace unshimmer::fusion {
namespace {

namespace plane = network::filter_plane;

/// BT.601.
const cv::Matx33f to_luma_and_colour(0.299F, 0.587F, 0.114F, -0.168736F, -0.331264F, 0.5F, 0.5F, -0.418688F,
                                     -0.081312F);

constexpr double least_contrast = 0.01;

/// Under a Gaussian of about 13 px. A pyramid leaves no kinks, as linear interpolation would, for the filter to lift.
cv::Mat surroundings_of(const cv::Mat& picture, int levels = 4) {
    if (levels == 0) return picture;
    cv::Mat result;
    cv::pyrDown(picture, result);
    cv::pyrUp(surroundings_of(result, levels - 1), result, picture.size());
    return result;
}

}  // namespace

cv::Mat luma_and_colour(const cv::Mat& rgb) {
    cv::Mat result;
    cv::transform(rgb, result, to_luma_and_colour);
    return result;
}

cv::Mat filter_planes(const cv::Mat& picture, const Evidence& evidence, double gain) {
    const cv::Mat1f luma = imaging::luma(picture);
    const cv::Mat3f detail = luma_and_colour(picture - surroundings_of(picture));
    cv::Mat1f fine, contrast, log_contrast;
    cv::extractChannel(detail, fine, 0);
    const cv::Mat1f middle = imaging::blurred(fine, 1), coarse = imaging::blurred(fine, 2.5);
    cv::sqrt(surroundings_of(fine.mul(fine)) + std::pow(least_contrast / gain, 2), contrast);
    cv::log(contrast * gain, log_contrast);

    const cv::Mat1f noise = evidence.noise.empty() ? cv::Mat::zeros(luma.size(), CV_32F) : evidence.noise;
    cv::Mat1f noisiness(1, 1, 1.0F);
    if (!evidence.support.empty()) cv::pow(evidence.support, -0.5, noisiness);
    noisiness = spread_over(noisiness, luma.size());
    const auto shimmer = float(std::log(evidence.shimmer_px + 0.1) / 2);

    // The factors bring each plane near a deviation of 1.
    cv::Mat_<cv::Vec<float, plane::count>> planes(luma.size());
    for (int y = 0; y < luma.rows; ++y) {
        for (int x = 0; x < luma.cols; ++x) {
            const float unit = 1 / contrast(y, x), level = luma(y, x);
            const float light_per_level = 0.08F + 2.2F * level * std::abs(level);  // roughly sRGB's slope
            auto& pixel = planes(y, x);
            pixel[plane::fine] = (fine(y, x) - middle(y, x)) * unit * 12;
            pixel[plane::middle] = (middle(y, x) - coarse(y, x)) * unit * 5;
            pixel[plane::coarse] = coarse(y, x) * unit;
            pixel[plane::blue] = detail(y, x)[1] * unit * 2;
            pixel[plane::red] = detail(y, x)[2] * unit * 2;
            pixel[plane::noise] = noise(y, x) / light_per_level * unit * 10;
            pixel[plane::level] = 2 * level * float(gain) - 1;
            pixel[plane::log_contrast] = log_contrast(y, x) - plane::usual_log_contrast;
            pixel[plane::noisiness] = 3 * noisiness(y, x) - 1;
            pixel[plane::shimmer] = shimmer;
        }
    }
    return planes;
}

cv::Mat change_of(const cv::Mat& answer, const cv::Mat& planes) {
    cv::Mat contrast, change;
    cv::extractChannel(planes, contrast, plane::log_contrast);
    cv::exp(contrast + plane::usual_log_contrast, contrast);
    cv::transform(answer, change, to_luma_and_colour.inv());
    return change.mul(imaging::converted(contrast, CV_32FC3));
}

}  // namespace unshimmer::fusion
