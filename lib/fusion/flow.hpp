#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

/// A flow says where to look in a picture for each point of the result. It is CV_32FC2 on a coarse grid of cells, in
/// fractions of the picture's width and height, so one flow serves every resolution.
namespace unshimmer::fusion {

/// CV_32FC2, from a CV_32FC1 picture.
cv::Mat gradient_of(const cv::Mat& picture);

/// The cells of a picture, each of about 4 x 4 pixels.
cv::Size cells_of(cv::Size size);

/// Values on cells, under a Gaussian of `sigma` cells.
cv::Mat smoothed(const cv::Mat& cells, double sigma);

/// A picture's mean round each cell, under a Gaussian of `sigma` cells.
cv::Mat pooled(const cv::Mat& picture, double sigma);

/// Values on cells, interpolated to another size.
cv::Mat spread_over(const cv::Mat& cells, cv::Size size);

/// The same a row at a time, so that a large picture's worth of floats is never written out to memory.
class SpreadRows {
public:
    SpreadRows(const cv::Mat& cells, cv::Size size);

    /// It lasts until the next call.
    std::span<float> operator[](int y);

private:
    cv::Mat widened_;  ///< each row of cells, at the full width
    float cells_in_row_;
    std::vector<float> row_;
};

/// The pixel of a picture of size `from` that each pixel of a result of size `to` shows, a row at a time.
class SourceRows {
public:
    SourceRows(const cv::Mat& flow, cv::Size from, cv::Size to);

    /// It lasts until the next call.
    std::span<const cv::Point2f> operator[](int y);

private:
    SpreadRows shifts_px_;
    cv::Size2f step_;
    std::vector<cv::Point2f> row_;
};

/// All of those rows, for `cv::remap`.
cv::Mat sources_of(const cv::Mat& flow, cv::Size from, cv::Size to);

/// The flow on `cells` that looks where an affine map of the pixels of a picture of `size` does.
cv::Mat flow_of(const cv::Matx23d& map, cv::Size size, cv::Size cells);

/// CV_32FC1: 1 where a flow looks inside the picture, and 0 elsewhere.
cv::Mat inside(const cv::Mat& flow);

/// A picture moved by a flow, bilinearly. Past its edge the nearest pixel repeats.
cv::Mat moved(const cv::Mat& picture, const cv::Mat& flow, cv::Size size);

/// The same for a luma, at the size and the exposure of `model`, which also shows past the picture's edge.
cv::Mat moved_like(const cv::Mat& model, const cv::Mat& picture, const cv::Mat& flow);

/// The flow that moves a picture by `first`, and the result by `second`.
cv::Mat chained(const cv::Mat& first, const cv::Mat& second);

/// The flow that, chained after a smooth `first`, gives `whole`.
cv::Mat remainder(const cv::Mat& whole, const cv::Mat& first);

/// The flow that undoes a smooth one.
cv::Mat inverted(const cv::Mat& flow);

/// A flow where it is `known`, which is from 0 to 1, and elsewhere the mean of the nearest known cells, or else 0.
cv::Mat filled(const cv::Mat2f& flow, const cv::Mat1f& known);

/// Dense Lucas-Kanade towards one reference, whose gradients are worked out once for all the frames. Its wide window
/// and damping suit turbulence, where the warp is smooth and the blur differs from frame to frame: a freer flow, such
/// as DIS, mistakes that blur for motion.
class FlowSolver {
public:
    explicit FlowSolver(cv::Mat reference);

    /// One Gauss-Newton step from `flow`, which has the reference's cells.
    cv::Mat improved(const cv::Mat& picture, const cv::Mat& flow) const;

private:
    cv::Mat1f reference_;
    cv::Mat2f gradient_;
    cv::Mat3f tensors_;   ///< xx, xy and yy of each cell's structure tensor
    cv::Mat3f inverses_;  ///< of their damped means round each cell
};

}  // namespace unshimmer::fusion
