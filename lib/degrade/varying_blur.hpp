#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>

#include "lib/degrade/fourier.hpp"

namespace unshimmer::degrade {

/// A blur that differs from cell to cell of a grid, and changes smoothly across the cells' edges.
class VaryingBlur {
public:
    /// Cells are at most `spacing_px` wide. Point spread functions are `psf_side` wide, centred on half of that.
    VaryingBlur(cv::Size size, double spacing_px, int psf_side);

    int cells() const { return grid_.area(); }
    cv::Size grid() const { return grid_; }
    cv::Size cell() const { return cell_; }
    cv::Point centre_of(int index) const;

    /// A cell's share of each pixel, before the shares are made to sum to 1. It reaches `overlap` into each neighbour.
    const cv::Mat1f& window() const { return window_; }
    cv::Size overlap() const { return overlap_; }

    /// The point spread function of a cell, given its index and the pixel at its centre.
    using PsfOfCell = std::function<cv::Mat(int index, cv::Point centre)>;

    /// Blurs a float picture. Beyond its edges it is taken to be mirrored.
    cv::Mat operator()(const cv::Mat& picture, const PsfOfCell& psf_of);

private:
    cv::Point corner_of(int index) const;
    void add(const cv::Mat2f& pair, cv::Point corner, cv::Range channels, cv::Mat& result) const;

    cv::Size size_;
    cv::Size grid_;
    cv::Size cell_;
    int psf_side_;
    cv::Size overlap_;
    cv::Mat1f window_;
    Fourier fourier_;
    cv::Mat1f weights_;  ///< the sum of all the windows
    cv::Mat padded_;
};

}  // namespace unshimmer::degrade
