#include "lib/imaging/warp.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/cubic.hpp"
#include "lib/imaging/geometry.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/vectorised.hpp"

namespace unshimmer::imaging {

namespace {

/// The Gaussian that stands for one pixel's footprint, in pixels.
constexpr double footprint_sigma = 0.4;

/// The blur that widens a source pixel's footprint to that of a result pixel `1 / scale` times as large.
double low_pass_sigma(double scale) { return footprint_sigma * std::sqrt(std::max(1 / (scale * scale) - 1, 1e-6)); }

UNSHIMMER_VECTORISED void add_to(std::span<float> sums, const float* values) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += values[i];
}

/// The means of blocks of RGB floats. `cv::resize` has no vector code for these, and takes several times as long.
cv::Mat block_means(const cv::Mat& picture, int side) {
    cv::Mat result(picture.size() / side, CV_32FC3);
    std::vector<float> sums(3 * picture.cols + 1);  // a vector is loaded from the last pixel too
    std::vector<Channels> means(result.cols);
    for (int y = 0; y < result.rows; ++y) {
        std::copy_n(picture.ptr<float>(y * side), sums.size() - 1, sums.begin());
        for (int i = 1; i < side; ++i) add_to({sums.data(), sums.size() - 1}, picture.ptr<float>(y * side + i));
        for (const float* next = sums.data(); Channels& mean : means) {
            Channels sum{}, pixel;
            for (int i = 0; i < side; ++i, next += 3) {
                std::memcpy(&pixel, next, sizeof pixel);
                sum += pixel;
            }
            mean = sum * (1.0F / float(side * side));
        }
        store(means, result.row(y));
    }
    return result;
}

}  // namespace

cv::Rect source_of(cv::Size picture, const cv::Matx23d& transform, cv::Size size) {
    const int margin = 3 + cvCeil(2 / scale_of(transform));
    const cv::Rect wanted = pixels_under(transformed(inverse(transform), extent_of(size)), margin);
    const cv::Point first(std::clamp(wanted.x, 0, picture.width - 1), std::clamp(wanted.y, 0, picture.height - 1));
    return {first, cv::Point(std::clamp(wanted.br().x, first.x + 1, picture.width),
                             std::clamp(wanted.br().y, first.y + 1, picture.height))};
}

cv::Mat warp(const cv::Mat& picture, const cv::Matx23d& transform, cv::Size size) {
    if (transform == cv::Matx23d::eye() && size == picture.size()) return to_float(picture);

    const cv::Rect used = source_of(picture.size(), transform, size);
    cv::Mat source = picture(used);
    cv::Matx23d rest = compose(transform, shifting(used.tl()));
    while (scale_of(rest) < 1.0 / 3) {
        cv::pyrDown(source, source, {}, cv::BORDER_REFLECT);
        rest = compose(rest, {2, 0, 0, 0, 2, 0});
    }

    const double scale_x = std::hypot(rest(0, 0), rest(1, 0)), scale_y = std::hypot(rest(0, 1), rest(1, 1));
    if (std::min(scale_x, scale_y) < 0.9) {
        cv::Mat smooth;
        cv::GaussianBlur(to_float(source), smooth, {}, low_pass_sigma(scale_x), low_pass_sigma(scale_y),
                         cv::BORDER_REPLICATE);
        source = smooth;
    }
    return CubicPicture(source).warped(inverse(rest), size);
}

cv::Mat validity(cv::Size picture, const cv::Matx23d& transform, cv::Size size) {
    const cv::Rect used = source_of(picture, transform, size);
    if (used == (used & cv::Rect(1, 1, picture.width - 2, picture.height - 2))) return {size, CV_8UC1, 255};
    cv::Mat mask;
    cv::warpAffine(cv::Mat(used.size(), CV_8UC1, 255), mask, compose(transform, shifting(used.tl())), size,
                   cv::INTER_NEAREST);
    return mask;
}

cv::Mat resample(const cv::Mat& picture, cv::Size size) {
    if (size == picture.size()) return picture;
    const int factor = picture.cols / size.width;
    if (picture.type() == CV_32FC3 && size * factor == picture.size()) return block_means(picture, factor);
    const bool shrinks = size.width <= picture.cols && size.height <= picture.rows;
    cv::Mat result;
    cv::resize(picture, result, size, 0, 0, shrinks ? cv::INTER_AREA : cv::INTER_CUBIC);
    return result;
}

cv::Mat blurred(const cv::Mat& picture, double sigma) {
    const int shrink = std::max(1, int(sigma / 2));
    const cv::Size small((picture.cols + shrink - 1) / shrink, (picture.rows + shrink - 1) / shrink);
    cv::Mat result;
    cv::GaussianBlur(resample(picture, small), result, {}, sigma * small.width / picture.cols,
                     sigma * small.height / picture.rows, cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
    if (shrink > 1) cv::resize(result, result, picture.size(), 0, 0, cv::INTER_LINEAR);
    return result;
}

}  // namespace unshimmer::imaging
