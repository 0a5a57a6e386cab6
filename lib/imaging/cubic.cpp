#include "lib/imaging/cubic.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <opencv2/core.hpp>

namespace unshimmer::imaging {

namespace {

/// Places are rounded to this many steps in a pixel, so that their weights can be looked up.
constexpr int steps = 256;

/// Of four taps, for a place at each step past the second.
constexpr auto weights = [] {
    std::array<std::array<Channels, 4>, steps> table{};
    const auto inner = [](float d) { return (1.25F * d - 2.25F) * d * d + 1; };
    for (int step = 0; step < steps; ++step) {
        const float t = float(step) / steps, u = 1 - t;
        constexpr Channels all{1, 1, 1, 1};
        table[step] = {all * (-0.75F * t * u * u), all * inner(t), all * inner(u), all * (-0.75F * u * t * t)};
    }
    return table;
}();

}  // namespace

CubicPicture::CubicPicture(const cv::Mat& picture) : size_(picture.size()) {
    CV_Assert(picture.depth() == CV_32F && picture.channels() <= 4);
    // For the taps of a place one pixel outside, and for a vector that is loaded from the last tap of a grey picture.
    constexpr int before = 2, after = 3, past_last_tap = 3;
    cv::copyMakeBorder(picture, padded_, before, after, before, after + past_last_tap,
                       cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
}

std::vector<Channels> CubicPicture::at(const cv::Mat2f& places) const {
    cv::Mat from_border;  // in steps from one pixel outside, so that whole pixels number the first tap in `padded_`
    places.convertTo(from_border, CV_32S, steps, steps);
    const cv::Size last = (size_ + cv::Size(1, 1)) * steps;
    const std::size_t pixel_bytes = padded_.elemSize(), row_bytes = padded_.step;

    std::vector<Channels> pixels(places.cols);
    for (const auto* place = from_border.ptr<cv::Point>(); Channels& pixel : pixels) {
        const std::size_t x = std::clamp(place->x, 0, last.width), y = std::clamp(place->y, 0, last.height);
        ++place;
        const uchar* const corner = padded_.data + y / steps * row_bytes + x / steps * pixel_bytes;
        const auto row = [&](int j) {
            const auto tap = [&](int i) {
                Channels value;
                std::memcpy(&value, corner + j * row_bytes + i * pixel_bytes, sizeof value);
                return value * weights[x % steps][i];
            };
            return ((tap(0) + tap(1)) + (tap(2) + tap(3))) * weights[y % steps][j];
        };
        pixel = (row(0) + row(1)) + (row(2) + row(3));
    }
    return pixels;
}

cv::Mat CubicPicture::warped(const cv::Matx23d& to_picture, cv::Size size) const {
    cv::Mat result(size, padded_.type());
    const int channels = result.channels();
    cv::Mat2f places(1, size.width);
    for (int y = 0; y < size.height; ++y) {
        const cv::Vec2d start = to_picture * cv::Vec3d(0, y, 1), along = to_picture * cv::Vec3d(1, 0, 0);
        for (int x = 0; x < size.width; ++x)
            places[0][x] = {float(start[0] + along[0] * x), float(start[1] + along[1] * x)};
        for (auto* value = result.ptr<float>(y); const Channels& pixel : at(places)) {
            for (int channel = 0; channel < channels; ++channel) *value++ = pixel[channel];
        }
    }
    return result;
}

}  // namespace unshimmer::imaging
