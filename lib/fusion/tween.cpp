#include "lib/fusion/tween.hpp"

#include <algorithm>
#include <opencv2/core.hpp>
#include <utility>

#include "lib/fusion/layer.hpp"

namespace unshimmer::fusion {

cv::Mat Tween::blend(const cv::Mat& of_before, const cv::Mat& of_after, const cv::Mat& filmed, cv::Size size,
                     int type) const {
    std::vector<Layer> layers;
    for (const auto& [part, picture] : {std::pair(before, of_before), {after, of_after}, {own, filmed}}) {
        if (cv::hasNonZero(part.weight))
            layers.emplace_back(imaging::CubicPicture(picture), part.flow, part.weight, size);
    }
    cv::Mat result(size, type), row(1, size.width, CV_32FC3);
    std::vector<imaging::Channels> sums(size.width);
    for (int y = 0; y < size.height; ++y) {
        std::ranges::fill(sums, imaging::Channels{});
        for (Layer& layer : layers) layer.add_row(y, sums.data());
        for (imaging::Channels& sum : sums) sum /= sum[3];
        imaging::store(sums, row);
        imaging::converted(imaging::clamped(row), type).copyTo(result.row(y));
    }
    return result;
}

}  // namespace unshimmer::fusion
