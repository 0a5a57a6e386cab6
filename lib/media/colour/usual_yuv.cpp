#include "lib/media/colour/usual_yuv.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

// The compiler vectorises these loops for each kind of processor. They use whole numbers, so all give the same pixels.
#define UNSHIMMER_VECTORISED [[gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]

namespace unshimmer::media {

namespace {

/// Interpolated chroma counts sixteenths of a level, and a weighted sum has this many bits after the point.
constexpr int chroma_unit = 16, fraction_bits = 18;

/// The chroma of a row of pixels, which lies a quarter of the way from the `near` row of samples to the `far` one.
UNSHIMMER_VECTORISED void interpolate(const uchar* near, const uchar* far, int count, std::int16_t* __restrict row) {
    const auto at = [&](int i) { return 3 * near[i] + far[i]; };
    row[0] = std::int16_t(4 * at(0));
    for (int i = 0; i < count - 1; ++i) {
        row[2 * i + 1] = std::int16_t(3 * at(i) + at(i + 1));
        row[2 * i + 2] = std::int16_t(at(i) + 3 * at(i + 1));
    }
    row[2 * count - 1] = std::int16_t(4 * at(count - 1));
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

cv::Mat usual_yuv_to_rgb(std::span<const cv::Mat> planes, const cv::Matx34d& to_rgb) {
    const cv::Matx34d to_nearest(0, 0, 0, 0.5, 0, 0, 0, 0.5, 0, 0, 0, 0.5);
    const cv::Matx44d units = cv::Matx44d::diag({1, 1.0 / chroma_unit, 1.0 / chroma_unit, 1});
    const cv::Matx<int, 3, 4> weights = (to_rgb + to_nearest) * units * (1 << fraction_bits);

    cv::Mat image(planes[0].size(), CV_8UC3);
    const cv::Size chroma = planes[1].size();
    const bool halved_down = chroma.height < image.rows;
    std::vector<std::int16_t> cb(2 * chroma.width), cr(cb.size());
    for (int y = 0; y < image.rows; ++y) {
        const int near = halved_down ? y / 2 : y;
        const int far = halved_down ? std::clamp(y % 2 == 0 ? near - 1 : near + 1, 0, chroma.height - 1) : y;
        interpolate(planes[1].ptr(near), planes[1].ptr(far), chroma.width, cb.data());
        interpolate(planes[2].ptr(near), planes[2].ptr(far), chroma.width, cr.data());
        mix(planes[0].ptr(y), cb.data(), cr.data(), image.cols, weights, image.ptr(y));
    }
    return image;
}

}  // namespace unshimmer::media
