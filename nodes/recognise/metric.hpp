#pragma once

#include <opencv2/core/mat.hpp>

namespace unshimmer::recognise {

/// An affine map that descriptors go through before their cosine is taken. A fitted one plays down the directions in
/// which blur and noise move a descriptor, and the mean that all descriptors share. An empty one changes nothing.
struct Metric {
    cv::Mat weight;  ///< CV_32F, a row for each output
    cv::Mat bias;    ///< one row

    /// Maps each row of `descriptors`, and scales it to unit length.
    cv::Mat unit_rows(const cv::Mat& descriptors) const;
};

}  // namespace unshimmer::recognise
