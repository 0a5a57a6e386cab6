#include "tests/lib/imaging/portrait.hpp"

#include <opencv2/imgcodecs.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "tests/support/files.hpp"

namespace unshimmer::test {

using namespace imaging;

cv::Mat portrait() { return cv::imread(source_file("share/demo/portrait.png"), cv::IMREAD_COLOR_RGB); }

Landmarks portrait_landmarks() { return {{{203.5, 101}, {246.5, 103.5}, {224, 126}, {203, 140}, {243.5, 142}}}; }

cv::Mat portrait_crop(int side) {
    return clamped(
        warp(portrait(), similarity(portrait_landmarks(), template_points(Template::ffhq, side)), {side, side}));
}

cv::Mat with_noise(const cv::Mat& picture, double sigma, int seed) {
    cv::Mat noise(picture.size(), picture.type());
    cv::RNG(seed).fill(noise, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(sigma));
    return picture + noise;
}

double rms(const cv::Mat& a, const cv::Mat& b) { return cv::norm(a, b) / std::sqrt(double(a.total()) * a.channels()); }

}  // namespace unshimmer::test
