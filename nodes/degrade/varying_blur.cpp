#include "nodes/degrade/varying_blur.hpp"

#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <vector>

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
    : grid_(cvCeil(size.width / spacing_px), cvCeil(size.height / spacing_px)),
      cell_(divide_up(size.width, grid_.width), divide_up(size.height, grid_.height)),
      psf_side_(psf_side),
      overlap_(cell_ / 4),
      window_(fade(cell_.height, overlap_.height).t() * fade(cell_.width, overlap_.width)) {}

cv::Mat VaryingBlur::operator()(const cv::Mat& picture, const PsfOfCell& psf_of) const {
    const cv::Size tile(cv::getOptimalDFTSize(window_.cols + psf_side_),
                        cv::getOptimalDFTSize(window_.rows + psf_side_));
    const cv::Point margin = cv::Point(overlap_) + cv::Point(psf_side_, psf_side_) / 2;
    const cv::Size canvas(cell_.width * (grid_.width - 1) + tile.width,
                          cell_.height * (grid_.height - 1) + tile.height);

    std::vector<cv::Mat> planes;
    cv::split(picture, planes);
    std::vector<cv::Mat> sums;
    for (cv::Mat& plane : planes) {
        cv::copyMakeBorder(plane, plane, margin.y, canvas.height - picture.rows - margin.y, margin.x,
                           canvas.width - picture.cols - margin.x, cv::BORDER_REFLECT_101);
        sums.push_back(cv::Mat::zeros(canvas, CV_32F));
    }

    cv::Mat weights = cv::Mat::zeros(canvas, CV_32F);
    cv::Mat padded_psf = cv::Mat::zeros(tile, CV_32F);
    cv::Mat transfer;
    cv::Mat spectrum;
    for (int index = 0; index < cells(); ++index) {
        const cv::Point corner(index % grid_.width * cell_.width, index / grid_.width * cell_.height);
        const cv::Point centre(std::min(corner.x + cell_.width / 2, picture.cols - 1),
                               std::min(corner.y + cell_.height / 2, picture.rows - 1));
        psf_of(index, centre).copyTo(padded_psf(cv::Rect(0, 0, psf_side_, psf_side_)));
        cv::dft(padded_psf, transfer, 0, psf_side_);

        const cv::Rect target(corner, window_.size());
        for (std::size_t i = 0; i < planes.size(); ++i) {
            cv::dft(planes[i](cv::Rect(corner, tile)), spectrum);
            cv::mulSpectrums(spectrum, transfer, spectrum, 0);
            cv::idft(spectrum, spectrum, cv::DFT_SCALE | cv::DFT_REAL_OUTPUT);
            cv::accumulateProduct(spectrum(cv::Rect({psf_side_, psf_side_}, window_.size())), window_, sums[i](target));
        }
        weights(target) += window_;
    }

    const cv::Rect inside(cv::Point(overlap_), picture.size());
    for (cv::Mat& sum : sums) sum = sum(inside) / weights(inside);
    cv::Mat result;
    cv::merge(sums, result);
    return result;
}

}  // namespace unshimmer::degrade
