#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace unshimmer::fusion {

/// Values by spatial frequency, whatever its direction. Ring r is r cycles across a picture's shorter side.
using Rings = std::vector<float>;

/// The power of a CV_32FC1 picture, most of all near its middle. White noise has its variance in every ring.
Rings power_of(const cv::Mat& picture);

/// A picture's cosine transform, which mirrors it at its edges, so that a filter meets no step there to ring at.
/// The picture is CV_32FC1, and its sides are even.
class CosineFilter {
public:
    /// `gains` are interpolated between rings, and the last holds for all beyond it.
    CosineFilter(cv::Size size, const Rings& gains);

    cv::Mat operator()(const cv::Mat& picture) const;

    /// The least size from `size` on that is quick to filter.
    static cv::Size quick_size(cv::Size2d size);

private:
    cv::Mat1f gains_;
};

}  // namespace unshimmer::fusion
