#include "lib/degrade/varying_blur.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

namespace unshimmer::degrade {
namespace {

int divide_up(int length, int parts) { return (length + parts - 1) / parts; }

/// A row that is 1 in the middle and fades over `2 * overlap` at each end, so that copies `cell` apart sum to 1.
cv::Mat fade(int cell, int overlap) {
    cv::Mat1f row(1, cell + 2 * overlap, 1.0F);
    for (int i = 0; i < 2 * overlap; ++i) {
        row(i) = row(row.cols - 1 - i) = std::pow(std::sin(std::numbers::pi / 2 * (i + 0.5) / (2 * overlap)), 2);
    }
    return row;
}

}  // namespace

VaryingBlur::VaryingBlur(cv::Size size, double spacing_px, int psf_side)
    : size_(size),
      grid_(cvCeil(size.width / spacing_px), cvCeil(size.height / spacing_px)),
      cell_(divide_up(size.width, grid_.width), divide_up(size.height, grid_.height)),
      psf_side_(psf_side),
      overlap_(cell_ / 4),
      window_(fade(cell_.height, overlap_.height).t() * fade(cell_.width, overlap_.width)),
      fourier_(std::max(window_.cols, window_.rows) + psf_side),
      weights_(cv::Size(corner_of(cells() - 1)) + window_.size(), 0.0F) {
    for (int index = 0; index < cells(); ++index) weights_(cv::Rect(corner_of(index), window_.size())) += window_;
}

cv::Point VaryingBlur::corner_of(int index) const {
    return {index % grid_.width * cell_.width, index / grid_.width * cell_.height};
}

cv::Point VaryingBlur::centre_of(int index) const {
    const cv::Point middle = corner_of(index) + cv::Point(cell_ / 2);
    return {std::min(middle.x, size_.width - 1), std::min(middle.y, size_.height - 1)};
}

cv::Mat VaryingBlur::operator()(const cv::Mat& picture, const PsfOfCell& psf_of) {
    const cv::Size tile(fourier_.side(), fourier_.side());
    const cv::Point margin = cv::Point(overlap_) + cv::Point(psf_side_, psf_side_) / 2;
    const cv::Point beyond = corner_of(cells() - 1) + cv::Point(tile) - cv::Point(picture.size()) - margin;
    cv::copyMakeBorder(picture, padded_, margin.y, beyond.y, margin.x, beyond.x, cv::BORDER_REFLECT_101);

    cv::Mat result = cv::Mat::zeros(picture.size(), picture.type());
    cv::Mat2f transfer(tile), pair(tile);
    for (int index = 0; index < cells(); ++index) {
        const cv::Point corner = corner_of(index);
        transfer.setTo(0);
        cv::insertChannel(psf_of(index, centre_of(index)) / tile.area(), transfer(cv::Rect(0, 0, psf_side_, psf_side_)),
                          0);
        fourier_.forward(transfer);

        // The blur is real, so two channels go through it at once as the parts of a complex picture.
        for (int first = 0; first < picture.channels(); first += 2) {
            const int second = std::min(first + 1, picture.channels() - 1);
            cv::mixChannels(padded_(cv::Rect(corner, tile)), pair, {first, 0, second, 1});
            fourier_.forward(pair);
            cv::mulSpectrums(pair, transfer, pair, 0);
            fourier_.inverse(pair);
            add(pair, corner, {first, second + 1}, result);
        }
    }
    return result;
}

void VaryingBlur::add(const cv::Mat2f& pair, cv::Point corner, cv::Range channels, cv::Mat& result) const {
    const cv::Point origin = corner - cv::Point(overlap_);
    const cv::Rect part = (cv::Rect(origin, window_.size()) & cv::Rect({}, result.size())) - origin;
    for (int y = part.y; y < part.br().y; ++y) {
        for (int x = part.x; x < part.br().x; ++x) {
            const cv::Vec2f value =
                pair(y + psf_side_, x + psf_side_) * (window_(y, x) / weights_(corner.y + y, corner.x + x));
            float* pixel = result.ptr<float>(origin.y + y, origin.x + x) + channels.start;
            for (int c = 0; c < channels.size(); ++c) pixel[c] += value[c];
        }
    }
}

}  // namespace unshimmer::degrade
