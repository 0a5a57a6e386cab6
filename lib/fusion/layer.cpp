#include "lib/fusion/layer.hpp"

#include <algorithm>

#include "lib/imaging/vectorised.hpp"

namespace unshimmer::fusion {
namespace {

constexpr float unreal_share = 1e-6F;

UNSHIMMER_VECTORISED void discount_outside(cv::Size2f size, const cv::Point2f* places, std::span<float> weights) {
    const float middle_x = (size.width - 1) / 2, middle_y = (size.height - 1) / 2;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const float beyond =
            std::max(std::abs(places[i].x - middle_x) - middle_x, std::abs(places[i].y - middle_y) - middle_y);
        weights[i] *= beyond < 1 ? 1 : unreal_share;
    }
}

UNSHIMMER_VECTORISED void accumulate(const imaging::Channels* pixels, std::span<const float> weights,
                                     imaging::Channels* sums) {
    constexpr float opaque = 0.9F;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        imaging::Channels pixel = pixels[i];
        const float weight = pixels[i][3] > opaque ? weights[i] : weights[i] * unreal_share;
        pixel[3] = 1;
        sums[i] += pixel * weight;
    }
}

}  // namespace

Layer::Layer(imaging::CubicPicture picture, const cv::Mat& flow, const cv::Mat& weights, cv::Size size)
    : picture_(std::move(picture)),
      sources_(flow, picture_.size(), size),
      weights_(weights, size),
      pixels_(size.width) {}

void Layer::add_row(int y, imaging::Channels* sums) {
    const std::span<float> whole = weights_[y];
    std::size_t first = 0, end = whole.size();
    while (first < end && whole[first] == 0) ++first;
    while (first < end && whole[end - 1] == 0) --end;
    if (first == end) return;

    const std::span<float> weights = whole.subspan(first, end - first);
    const std::span<const cv::Point2f> places = sources_[y].subspan(first, end - first);
    picture_.read(places, pixels_.data());
    discount_outside(picture_.size(), places.data(), weights);
    accumulate(pixels_.data(), weights, sums + first);
}

}  // namespace unshimmer::fusion
