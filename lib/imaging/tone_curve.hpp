#pragma once

#include <opencv2/core/mat.hpp>

namespace unshimmer::imaging {

/// The colour that goes with each brightness in a picture. It explains the whole of a grey, sepia or tinted picture,
/// and only part of one in colour. Pictures are CV_32FC3.
class ToneCurve {
public:
    /// Fits a piecewise linear curve to a picture, in least squares.
    explicit ToneCurve(const cv::Mat& picture);

    /// A picture with its own luma and the curve's colours.
    cv::Mat toned(const cv::Mat& picture) const;

private:
    static constexpr int knots = 12;
    cv::Matx<float, knots, 3> tints_;  ///< each knot's colour, less its luma
};

}  // namespace unshimmer::imaging
