#include "lib/pairs/portraits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>

#include "lib/face/usability.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/pairs/reading.hpp"

namespace unshimmer::pairs {
namespace {

constexpr double least_presence = 0.5;

cv::Mat crop_of(const cv::Mat& picture, const face::Placement& placement) {
    if (placement.transform == imaging::resizing(picture.size(), placement.size))
        return imaging::resample(picture, placement.size);
    return imaging::converted(face::cut(picture, placement), CV_8UC3);
}

double tone_of(const cv::Mat& crop) {
    const auto span = [&](int from, int to) { return cv::Range(crop.rows * from / 100, crop.rows * to / 100); };
    return cv::mean(crop(span(52, 62), span(35, 65))).dot({1, 1, 1}) / 3;
}

double share_inside(cv::Size picture, const face::Placement& placement) {
    return cv::mean(imaging::validity(picture, placement.transform, placement.size))[0] / 255;
}

}  // namespace

cv::Mat Portrait::pixels() const { return crop.empty() ? crop_of(read_rgb(file), placement) : crop; }

Harvest harvest(const std::filesystem::path& file, const std::optional<face::Detector>& detector, int size,
                const Fitness& fitness) {
    const cv::Mat picture = read_rgb(file);
    Harvest found;
    const auto side_for = [&](double native_side) { return std::clamp(cvRound(native_side), size, size * 5 / 4); };
    const auto take = [&](double native_side, const face::Placement& placement) {
        if (native_side * fitness.most_enlargement < size) {
            ++found.too_small;
        } else {
            const cv::Mat crop = crop_of(picture, placement);
            found.portraits.push_back({file, placement, crop, tone_of(crop)});
        }
    };

    if (!detector) {
        if (picture.rows != picture.cols) {
            throw std::runtime_error(
                fmt::format("{}: is {}x{}, but an aligned face is square", file.string(), picture.cols, picture.rows));
        }
        const cv::Size square(side_for(picture.rows), side_for(picture.rows));
        take(picture.rows, {imaging::resizing(picture.size(), square), square});
        return found;
    }
    for (const face::Detection& face : detector->find(picture)) {
        const double native_side = face::native_side(face.landmarks, 1);
        const face::Placement placement = face::place_face(face.landmarks, 1, side_for(native_side));
        if (face::presence(face, 1) >= least_presence &&
            share_inside(picture.size(), placement) >= fitness.least_share_inside) {
            take(native_side, placement);
        } else {
            ++found.unfit;
        }
    }
    return found;
}

std::vector<double> tone_weights(std::span<const Portrait> portraits) {
    constexpr int group_width = 24, least_count = 100;
    const auto group = [](const Portrait& portrait) { return static_cast<std::size_t>(portrait.tone / group_width); };
    std::array<int, 256 / group_width + 1> counts{};
    for (const Portrait& portrait : portraits) ++counts.at(group(portrait));
    std::vector<double> weights(portraits.size());
    std::ranges::transform(portraits, weights.begin(), [&](const Portrait& portrait) {
        return std::pow(std::max(counts.at(group(portrait)), least_count), -0.4);
    });
    return weights;
}

}  // namespace unshimmer::pairs
