#include "lib/imaging/cubic.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <opencv2/core.hpp>
#include <vector>

#include "lib/imaging/vectorised.hpp"

namespace unshimmer::imaging {

namespace {

/// Two pixels side by side, wherever they lie in memory.
using Pair = float __attribute__((vector_size(32), aligned(4), may_alias));

/// Places are rounded to this many steps in a pixel, so that their weights can be looked up.
constexpr int steps = 256;

/// The padding holds the taps of a place one pixel outside.
constexpr int before = 2, after = 3;

/// Of four taps, for a place at each step past the second. Each is there once for every channel.
alignas(64) constexpr auto weights = [] {
    std::array<std::array<Channels, 4>, steps> table{};
    const auto inner = [](float d) { return (1.25F * d - 2.25F) * d * d + 1; };
    for (int step = 0; step < steps; ++step) {
        const float t = float(step) / steps, u = 1 - t;
        constexpr Channels all{1, 1, 1, 1};
        table[step] = {all * (-0.75F * t * u * u), all * inner(t), all * inner(u), all * (-0.75F * u * t * t)};
    }
    return table;
}();

/// In steps from one pixel outside, so that whole pixels number the first tap. What is no number becomes 0.
// NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and `lround` does not vectorise
int steps_to(float place, float side) { return int(std::min(std::max(0.0F, place + 1), side + 1) * steps + 0.5F); }

UNSHIMMER_VECTORISED void interpolate(const cv::Mat& padded, cv::Size2f size, std::span<const cv::Point2f> places,
                                      Channels* pixels) {
    constexpr std::size_t run = 64;
    const uchar* const data = padded.data;
    const std::size_t row_bytes = padded.step;
    for (std::size_t first = 0; first < places.size(); first += run) {
        const std::size_t count = std::min(run, places.size() - first);
        std::array<unsigned, run> xs, ys;
        for (std::size_t i = 0; i < count; ++i) {
            xs[i] = steps_to(places[first + i].x, size.width);
            ys[i] = steps_to(places[first + i].y, size.height);
        }
        for (std::size_t i = 0; i < count; ++i) {
            const uchar* const corner = data + ys[i] / steps * row_bytes + xs[i] / steps * sizeof(Channels);
            const auto row = [&](int j) { return reinterpret_cast<const Pair*>(corner + j * row_bytes); };
            const auto down = [&](int j) { return weights[ys[i] % steps][j][0]; };
            const auto* const across = reinterpret_cast<const Pair*>(weights[xs[i] % steps].data());
            const Pair left = (row(0)[0] * down(0) + row(1)[0] * down(1)) + (row(2)[0] * down(2) + row(3)[0] * down(3));
            const Pair right =
                (row(0)[1] * down(0) + row(1)[1] * down(1)) + (row(2)[1] * down(2) + row(3)[1] * down(3));
            const Pair sum = left * across[0] + right * across[1];
            pixels[first + i] = Channels{sum[0], sum[1], sum[2], sum[3]} + Channels{sum[4], sum[5], sum[6], sum[7]};
        }
    }
}

UNSHIMMER_VECTORISED void place_along(const cv::Vec2d& start, const cv::Vec2d& step, std::span<cv::Point2f> places) {
    for (int i = 0; i < int(places.size()); ++i) {
        places[i].x = float(start[0] + step[0] * i);
        places[i].y = float(start[1] + step[1] * i);
    }
}

}  // namespace

CubicPicture::CubicPicture(const cv::Mat& picture, Decoder decode, const cv::Mat& mask)
    : size_(picture.size()),
      channels_(picture.channels()),
      padded_(size_ + cv::Size(before + after, before + after), CV_32FC4) {
    CV_Assert(channels_ == 1 || channels_ == 3);
    constexpr int rows_in_cache = 16;
    for (int top = 0; top < size_.height; top += rows_in_cache) {
        const cv::Mat strip = decode(picture.rowRange(top, std::min(top + rows_in_cache, size_.height)));
        for (int y = top; y < top + strip.rows; ++y) {
            const auto* const from = strip.ptr<float>(y - top);
            Channels* const row = padded_.ptr<Channels>(before + y) + before;
            if (channels_ == 1) {
                for (int x = 0; x < size_.width; ++x) row[x] = Channels{from[x], from[x], from[x], 1};
            } else {
                for (int x = 0; x < size_.width; ++x)
                    row[x] = Channels{from[3 * x], from[3 * x + 1], from[3 * x + 2], 1};
            }
            for (int x = 0; x < mask.cols; ++x) {
                if (mask.at<uchar>(y, x) == 0) row[x][3] = 0;
            }
            std::fill_n(row - before, before, row[0]);
            std::fill_n(row + size_.width, after, row[size_.width - 1]);
        }
    }
    for (int y = 0; y < before; ++y) padded_.row(before).copyTo(padded_.row(y));
    for (int y = before + size_.height; y < padded_.rows; ++y) padded_.row(y - 1).copyTo(padded_.row(y));
}

void CubicPicture::read(std::span<const cv::Point2f> places, Channels* pixels) const {
    interpolate(padded_, size_, places, pixels);
}

cv::Mat CubicPicture::warped(const cv::Matx23d& to_picture, cv::Size size) const {
    cv::Mat result(size, CV_32FC(channels_));
    std::vector<cv::Point2f> places(size.width);
    std::vector<Channels> pixels(size.width);
    for (int y = 0; y < size.height; ++y) {
        place_along(to_picture * cv::Vec3d(0, y, 1), to_picture * cv::Vec3d(1, 0, 0), places);
        read(places, pixels.data());
        store(pixels, result.row(y));
    }
    return result;
}

void store(std::span<const Channels> pixels, cv::Mat row) {
    auto* const values = row.ptr<float>();
    if (row.channels() == 1) {
        for (std::size_t x = 0; x < pixels.size(); ++x) values[x] = pixels[x][0];
    } else {
        for (std::size_t x = 0; x < pixels.size(); ++x) std::memcpy(values + 3 * x, &pixels[x], 3 * sizeof(float));
    }
}

}  // namespace unshimmer::imaging
