#include "lib/media/colour/chroma.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "lib/media/colour/planes.hpp"

namespace unshimmer::media {

namespace {

constexpr int position_unit = 256;  // libav's, for the distance between two pixels

/// From 0 at the first pixel of a sample's area to `position_unit` at its last.
cv::Point position_of(AVChromaLocation location) {
    cv::Point position(position_unit / 2, position_unit / 2);
    av_chroma_location_enum_to_pos(&position.x, &position.y, location);  // leaves it if the location is unspecified
    return position;
}

/// The share of each pixel in a window of this width, whose centre is `offset` from the middle pixel.
cv::Mat box_kernel(int width, double offset) {
    const double from = offset - width / 2.0, to = offset + width / 2.0;
    const int reach = cvCeil(std::max(-from, to) - 0.5);
    cv::Mat1f kernel(1, 2 * reach + 1);
    for (int i = -reach; i <= reach; ++i)
        kernel(i + reach) = static_cast<float>(std::max(0.0, std::min(to, i + 0.5) - std::max(from, i - 0.5)) / width);
    return kernel;
}

void box_mean(const cv::Mat& plane, cv::Mat& mean, cv::Size window, cv::Point2d offset) {
    cv::sepFilter2D(plane, mean, -1, box_kernel(window.width, offset.x), box_kernel(window.height, offset.y), {-1, -1},
                    0, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
}

}  // namespace

ChromaGrid ChromaGrid::of(const AVFrame& frame) {
    const cv::Size step(1 << layout_of(frame.format).log2_chroma_w, 1 << layout_of(frame.format).log2_chroma_h);
    const cv::Point2d share = cv::Point2d(position_of(frame.chroma_location)) / position_unit;
    return {step, {share.x * (step.width - 1), share.y * (step.height - 1)}};
}

cv::Rect ChromaGrid::samples_of(const cv::Rect& area) const {
    const auto [x, y] = step;
    return {cv::Point(area.x / x, area.y / y), cv::Point(cv::divUp(area.br().x, x), cv::divUp(area.br().y, y))};
}

void ChromaGrid::upsample(const cv::Mat& samples, cv::Mat& pixels) const {
    if (step.area() == 1) {
        pixels = samples;
        return;
    }
    // A mean over one step of repeated samples is their linear interpolation.
    cv::Mat repeated;
    cv::resize(samples, repeated, {}, step.width, step.height, cv::INTER_NEAREST);
    box_mean(repeated, pixels, step, centred().origin - origin);
}

cv::Mat ChromaGrid::subsampled(const cv::Mat& pixels) const {
    if (step.area() == 1) return pixels;
    const cv::Size size = samples_of({{}, pixels.size()}).size();
    cv::Mat whole, mean, samples;
    cv::copyMakeBorder(pixels, whole, 0, size.height * step.height - pixels.rows, 0,
                       size.width * step.width - pixels.cols, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
    box_mean(whole, mean, step, origin);
    cv::resize(mean, samples, size, 0, 0, cv::INTER_NEAREST);
    return samples;
}

cv::Mat ChromaGrid::cropped(const cv::Mat& samples, const cv::Rect& area) const {
    const cv::Rect kept(samples_of(area).tl(), samples_of({{}, area.size()}).size());
    const cv::Point2d rest(std::fmod(area.x, step.width) / step.width, std::fmod(area.y, step.height) / step.height);
    if (rest == cv::Point2d()) return samples(kept);
    cv::Mat shifted;
    box_mean(samples(samples_of(area)), shifted, {1, 1}, rest);
    return shifted({{}, kept.size()});
}

AVChromaLocation turned(AVChromaLocation location, Orientation orientation) {
    if (location == AVCHROMA_LOC_UNSPECIFIED) return location;
    auto [x, y] = position_of(location);
    if (orientation.transposed) std::swap(x, y);
    if (orientation.mirror_x) x = position_unit - x;
    if (orientation.mirror_y) y = position_unit - y;
    return av_chroma_location_pos_to_enum(std::min(x, position_unit / 2), y);
}

}  // namespace unshimmer::media
