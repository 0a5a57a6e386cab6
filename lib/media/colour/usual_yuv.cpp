#include "lib/media/colour/usual_yuv.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

// The compiler vectorises these loops for each kind of processor. They use whole numbers, so all give the same pixels.
#define UNSHIMMER_VECTORISED [[gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]

namespace unshimmer::media {

namespace {

/// Interpolated chroma counts sixteenths of a level, and a weighted sum has this many bits after the point.
constexpr int chroma_unit = 16, fraction_bits = 18;

/// Where a row of pixels lies among the chroma samples.
struct RowPlace {
    int above, below;   ///< rows of samples
    std::int16_t down;  ///< in quarters of the way from the one to the other
    bool on_left;       ///< each sample lies on the first of its two pixels, and not between them

    RowPlace(int y, const ChromaGrid& grid, int sample_rows) : on_left(grid.origin.x == 0) {
        const int quarters = std::max(0, int(4 * (y - grid.origin.y) / grid.step.height));
        above = quarters / 4;
        below = std::min(above + 1, sample_rows - 1);
        down = std::int16_t(quarters % 4);
    }
};

/// The chroma of a row of pixels, in `chroma_unit`s.
template <class Sample, class Sum>
[[gnu::always_inline]] inline void interpolate(const cv::Mat& samples, RowPlace place, Sum* __restrict row) {
    const Sample *above = samples.ptr<Sample>(place.above), *below = samples.ptr<Sample>(place.below);
    const int count = samples.cols;
    const auto at = [&](int i) { return Sum(4 * above[i] + place.down * (below[i] - above[i])); };
    row[0] = Sum(4 * at(0));
    const auto between = [&](int quarters) {
        for (int i = 0; i < count - 1; ++i) {
            row[2 * i + 1] = Sum((4 - quarters) * at(i) + quarters * at(i + 1));
            row[2 * i + 2] = Sum((2 - quarters) * at(i) + (2 + quarters) * at(i + 1));
        }
    };
    place.on_left ? between(2) : between(1);  // constant weights become shifts
    row[2 * count - 1] = Sum(4 * at(count - 1));
}

UNSHIMMER_VECTORISED void interpolate_8(const cv::Mat& samples, RowPlace place, std::int16_t* __restrict row) {
    interpolate<uchar>(samples, place, row);
}

UNSHIMMER_VECTORISED void interpolate_16(const cv::Mat& samples, RowPlace place, std::span<int> sums,
                                         ushort* __restrict row) {
    interpolate<ushort>(samples, place, sums.data());
    for (const int sum : sums) *row++ = ushort(unsigned(sum + chroma_unit / 2) / chroma_unit);
}

/// A row of samples from the three rows of pixels that it may reach. `edge` is the quarters that the first row gives,
/// and `left` those of the column before a sample's own two. Each is 1 if a sample lies on a pixel, and 0 if between.
UNSHIMMER_VECTORISED void average(std::array<const uchar*, 3> rows, int width, std::uint16_t edge, std::uint16_t left,
                                  std::uint16_t* __restrict sums, uchar* __restrict samples) {
    for (int x = 0; x < width; ++x)
        sums[x + 1] = std::uint16_t(edge * rows[0][x] + 2 * rows[1][x] + (2 - edge) * rows[2][x]);
    sums[0] = sums[1];
    sums[width + 1] = sums[width];
    for (int i = 0; i < (width + 1) / 2; ++i) {
        const auto sum = std::uint16_t(left * sums[2 * i] + 2 * sums[2 * i + 1] + (2 - left) * sums[2 * i + 2]);
        samples[i] = uchar(std::uint16_t(sum + chroma_unit / 2) / chroma_unit);
    }
}

UNSHIMMER_VECTORISED void mix(const uchar* y, const std::int16_t* cb, const std::int16_t* cr, int count,
                              cv::Matx<int, 3, 4> weights, uchar* __restrict rgb) {
    const auto level = [](int sum) { return uchar(std::clamp(sum >> fraction_bits, 0, 255)); };
    for (int i = 0; i < count; ++i, rgb += 3) {
        const int luma = weights(0, 0) * y[i];
        rgb[0] = level(luma + weights(0, 2) * cr[i] + weights(0, 3));
        rgb[1] = level(luma + weights(1, 1) * cb[i] + weights(1, 2) * cr[i] + weights(1, 3));
        rgb[2] = level(luma + weights(2, 1) * cb[i] + weights(2, 3));
    }
}

}  // namespace

cv::Mat usual_yuv_to_rgb(std::span<const cv::Mat> planes, const ChromaGrid& grid, const cv::Matx34d& to_rgb) {
    const cv::Matx34d to_nearest(0, 0, 0, 0.5, 0, 0, 0, 0.5, 0, 0, 0, 0.5);
    const cv::Matx44d units = cv::Matx44d::diag({1, 1.0 / chroma_unit, 1.0 / chroma_unit, 1});
    const cv::Matx<int, 3, 4> weights = (to_rgb + to_nearest) * units * (1 << fraction_bits);

    cv::Mat image(planes[0].size(), CV_8UC3);
    const cv::Size chroma = planes[1].size();
    std::vector<std::int16_t> cb(2 * chroma.width), cr(cb.size());
    for (int y = 0; y < image.rows; ++y) {
        const RowPlace place(y, grid, chroma.height);
        interpolate_8(planes[1], place, cb.data());
        interpolate_8(planes[2], place, cr.data());
        mix(planes[0].ptr(y), cb.data(), cr.data(), image.cols, weights, image.ptr(y));
    }
    return image;
}

void usual_upsample(const cv::Mat& samples, const ChromaGrid& grid, cv::Mat& pixels) {
    pixels.create(samples.rows * grid.step.height, samples.cols * grid.step.width, CV_16U);
    std::vector<int> sums(pixels.cols);
    for (int y = 0; y < pixels.rows; ++y) interpolate_16(samples, {y, grid, samples.rows}, sums, pixels.ptr<ushort>(y));
}

cv::Mat usual_subsampled(const cv::Mat& pixels, const ChromaGrid& grid) {
    cv::Mat samples(grid.samples_of({{}, pixels.size()}).size(), CV_8U);
    std::vector<std::uint16_t> sums(pixels.cols + 2);
    const auto row = [&](int y) { return pixels.ptr(std::clamp(y, 0, pixels.rows - 1)); };
    const int reach = grid.step.height - 1;
    const bool on_a_row = grid.origin.y != 0.5, on_a_column = grid.origin.x != 0.5;
    for (int i = 0; i < samples.rows; ++i) {
        const int y = i * grid.step.height + int(grid.origin.y);
        average({row(y - reach), row(y), row(y + reach)}, pixels.cols, on_a_row, on_a_column, sums.data(),
                samples.ptr(i));
    }
    return samples;
}

}  // namespace unshimmer::media
