#include "lib/degrade/elastic.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "lib/degrade/operations.hpp"
#include "lib/imaging/jpeg.hpp"

namespace unshimmer::degrade {

namespace {

using namespace operations;

constexpr double reference_side = 512;

/// The blur leaves nothing that a grid with this many pixels to its sigma cannot hold, so the warp and the blur run on
/// that grid, down to a quarter of the reference size.
constexpr double working_sigma_px = 2.0, least_working_scale = 0.25;

/// The blur, in square pixels of that grid, of averaging into it and of interpolating in it twice.
constexpr double resampling_variance = 1.0 / 12 + 2.0 / 6;

cv::Size scaled(cv::Size size, double by) {
    return {std::max(1, cvRound(size.width * by)), std::max(1, cvRound(size.height * by))};
}

cv::Mat field_kernel(double sigma) { return cv::getGaussianKernel(int(2.6 * sigma) | 1, sigma, CV_32F); }

/// An `elastic_field` on the picture's side.
template <class Image>
Image field_for(const Image& picture, cv::Size size, double scale, const ElasticValues& values, cv::RNG& random) {
    // A kernel's sum of squares is the deviation that it leaves of white noise, in two passes.
    const cv::Mat kernel = field_kernel(values.warp_sigma * scale), reference = field_kernel(values.warp_sigma);
    const double amplitude = values.warp_alpha * scale * reference.dot(reference) / kernel.dot(kernel);
    cv::Mat white(size, CV_32FC1);
    random.fill(white, cv::RNG::UNIFORM, -amplitude, amplitude);
    return filter(beside(picture, white), kernel, kernel);
}

template <class Image>
Image warped(const Image& picture, double scale, const ElasticValues& values, cv::RNG& random) {
    const Image by_x = field_for(picture, picture.size(), scale, values, random);
    return displace(picture, by_x, field_for(picture, picture.size(), scale, values, random));
}

/// `spent_variance` is blur that the picture gets elsewhere.
template <class Image>
Image blurred(const Image& picture, double scale, const ElasticValues& values, double spent_variance) {
    const auto variance = [&](double sigma) { return std::max(sigma * sigma * scale * scale - spent_variance, 1e-4); };
    const double along = variance(values.blur_sigma_x), across = variance(values.blur_sigma_y);
    const double reach = std::min(values.blur_kernel * scale / 2, 0.5 + 4 * std::sqrt(std::max(along, across)));
    const int radius = std::max(0, cvCeil(reach - 0.5));
    const auto inside = [&](int offset) { return std::min(reach + 0.5 - std::abs(offset), 1.0); };

    const double c = std::cos(values.blur_angle), s = std::sin(values.blur_angle);
    cv::Mat_<float> kernel(2 * radius + 1, 2 * radius + 1);
    for (int y = -radius; y <= radius; ++y) {
        for (int x = -radius; x <= radius; ++x) {
            const double u = c * x + s * y, v = c * y - s * x;
            kernel(y + radius, x + radius) = inside(x) * inside(y) * std::exp(-(u * u / along + v * v / across) / 2);
        }
    }

    if (values.blur_angle != 0) return filter(picture, kernel / cv::sum(kernel)[0]);
    const cv::Mat row = kernel.row(radius), column = kernel.col(radius);
    return filter(picture, row / cv::sum(row)[0], column / cv::sum(column)[0]);
}

template <class Image>
Image degraded(const Image& picture, const ElasticValues& values, cv::RNG& random) {
    const double own_scale = std::min(picture.size().width, picture.size().height) / reference_side;
    const double enough = working_sigma_px / std::min(values.blur_sigma_x, values.blur_sigma_y);
    Image image = picture;
    double scale = own_scale;
    while (scale / 2 >= std::max(enough, least_working_scale)) {
        scale /= 2;
        image = resample(image, scaled(image.size(), 0.5));  // halving is averaging's fast case
    }

    image = at_depth(image, CV_32F);
    if (values.warp_alpha > 0) image = warped(image, scale, values, random);
    image = blurred(image, scale, values, scale < own_scale ? resampling_variance : 0);
    image = resize(image, scaled(picture.size(), 1 / (own_scale * values.shrink)));

    cv::Mat noise(image.size(), image.type());
    random.fill(noise, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(values.noise / 255));
    image = add_noise(image, noise);
    if (values.jpeg_quality > 0) {
        const cv::Mat bytes = at_depth(on_host(image), CV_8U);
        image = at_depth(beside(image, imaging::after_jpeg(bytes, values.jpeg_quality)), CV_32F);
    }
    return resize(at_depth(image, picture.depth()), picture.size());
}

}  // namespace

ElasticValues draw_elastic_values(ElasticPreset preset, cv::RNG& random) {
    const auto toss = [&] { return random.uniform(0.0, 1.0) < 0.5; };
    const bool blind = preset == ElasticPreset::blind;
    const auto blur_sigma = [&] { return blind ? random.uniform(0.1, 10.0) : random.uniform(5.0, 25.0); };

    ElasticValues values;
    values.blur_sigma_x = values.blur_sigma_y = blur_sigma();
    if (toss()) {
        values.blur_sigma_y = blur_sigma();
        values.blur_angle = random.uniform(-std::numbers::pi, std::numbers::pi);
    }
    values.noise = random.uniform(0.0, 20.0);
    if (blind) {
        values.shrink = random.uniform(0.8, 8.0);
        values.jpeg_quality = random.uniform(60, 101);
    } else {
        values.warp_alpha = 100;
        values.warp_sigma = toss() ? 10 : 20;
        values.blur_kernel = 51 + 2 * random.uniform(0, 20);
        // AT-DDPM shrinks a 256 px picture by 1 to 4.
        values.shrink = random.uniform(preset == ElasticPreset::atddpm ? 2.0 : 1.0, 8.0);
    }
    return values;
}

cv::Mat elastic_field(cv::Size size, double scale, const ElasticValues& values, cv::RNG& random) {
    return field_for(cv::Mat(), size, scale, values, random);
}

cv::Mat elastic_degrade(const cv::Mat& picture, const ElasticValues& values, cv::RNG& random) {
    return degraded(picture, values, random);
}

DeviceImage elastic_degrade(const DeviceImage& picture, const ElasticValues& values, cv::RNG& random) {
    return degraded(picture, values, random);
}

}  // namespace unshimmer::degrade
