#include "lib/degrade/operations.hpp"

#include <opencv2/core.hpp>

#include "lib/degrade/device/queue.hpp"
#include "lib/imaging/pixels.hpp"

namespace unshimmer::degrade::operations {
namespace {

using Method = kernels::Resize::Method;

kernels::Floats floats(const DeviceImage& image) {
    cv::cuda::GpuMat pixels = image.pixels;
    CV_Assert(pixels.depth() == CV_32F && pixels.isContinuous());
    return {pixels.ptr<float>(), pixels.rows, pixels.cols, pixels.channels()};
}

DeviceImage blank_like(const DeviceImage& image, cv::Size size, int depth = CV_32F) {
    return {image.device, image.device->blank(size, CV_MAKETYPE(depth, image.pixels.channels()))};
}

/// What a kernel makes of `image`.
DeviceImage made_by(const kernels::Kernel& kernel, const DeviceImage& image, cv::Size size) {
    DeviceImage result = blank_like(image, size);
    image.device->queue().run(kernel, floats(result));
    return result;
}

DeviceImage resized(const DeviceImage& image, cv::Size size, Method method) {
    if (size == image.size()) return image;
    const kernels::Resize kernel{floats(at_depth(image, CV_32F)), method, double(image.pixels.cols) / size.width,
                                 double(image.pixels.rows) / size.height};
    return at_depth(made_by(kernel, image, size), image.depth());
}

/// The host's remap rounds each place to such a step, and cv::cuda's does not.
cv::cuda::GpuMat in_steps(const DeviceImage& field) {
    const DeviceImage steps = blank_like(field, field.size(), CV_16S), rounded = blank_like(field, field.size());
    field.device->queue().convert(field.pixels, kernels::steps_per_pixel, steps.pixels);
    field.device->queue().convert(steps.pixels, 1 / kernels::steps_per_pixel, rounded.pixels);
    return rounded.pixels;
}

}  // namespace

DeviceImage beside(const DeviceImage& other, const cv::Mat& matrix) {
    return {other.device, other.device->upload(matrix)};
}

cv::Mat on_host(const DeviceImage& image) { return image.device->download(image.pixels); }

DeviceImage at_depth(const DeviceImage& image, int depth) {
    if (depth == image.depth()) return image;
    DeviceImage result = blank_like(image, image.size(), depth);
    const double scale = imaging::white_of(depth) / imaging::white_of(image.depth());
    image.device->queue().convert(image.pixels, scale, result.pixels);
    return result;
}

DeviceImage to_linear(const DeviceImage& image) {
    return made_by(kernels::Curve{floats(at_depth(image, CV_32F)), true}, image, image.size());
}

DeviceImage to_srgb(const DeviceImage& image) {
    return made_by(kernels::Curve{floats(image), false}, image, image.size());
}

DeviceImage resample(const DeviceImage& image, cv::Size size) {
    const bool shrinks = size.width <= image.pixels.cols && size.height <= image.pixels.rows;
    return resized(image, size, shrinks ? Method::area : Method::cubic);
}

DeviceImage resize(const DeviceImage& image, cv::Size size) { return resized(image, size, Method::linear); }

DeviceImage filter(const DeviceImage& image, const cv::Mat& kernel) {
    return made_by(kernels::Filter{floats(image), floats(beside(image, kernel))}, image, image.size());
}

DeviceImage filter(const DeviceImage& image, const cv::Mat& across, const cv::Mat& down) {
    return filter(filter(image, across.reshape(1, 1)), down.reshape(1, static_cast<int>(down.total())));
}

DeviceImage blur(const DeviceImage& image, const VaryingBlur& cells, const VaryingBlur::PsfOfCell& psf_of) {
    cv::Mat psfs;
    for (int index = 0; index < cells.cells(); ++index) psfs.push_back(psf_of(index, cells.centre_of(index)));
    const kernels::BlurByCell kernel{floats(image),
                                     floats(beside(image, cells.window())),
                                     floats(beside(image, psfs)),
                                     {cells.grid().width, cells.cell().width, cells.overlap().width},
                                     {cells.grid().height, cells.cell().height, cells.overlap().height}};
    return made_by(kernel, image, image.size());
}

DeviceImage displace(const DeviceImage& image, const DeviceImage& by_x, const DeviceImage& by_y) {
    DeviceImage result = blank_like(image, image.size());
    image.device->queue().displace(image.pixels, in_steps(by_x), in_steps(by_y), result.pixels);
    return result;
}

DeviceImage sample(const DeviceImage& image, const cv::Mat& places, const cv::Mat&) {
    return made_by(kernels::Sample{floats(image), floats(beside(image, places))}, image, places.size());
}

DeviceImage add_noise(const DeviceImage& image, const cv::Mat& noise) {
    DeviceImage result = blank_like(image, image.size());
    image.device->queue().add_clamped(image.pixels, beside(image, noise).pixels, result.pixels);
    return result;
}

}  // namespace unshimmer::degrade::operations
