#pragma once

#include <opencv2/core/mat.hpp>

namespace unshimmer::fusion {

/// Where a luma has detail, on its cells. Only there do a flow and a difference between frames say anything.
class Texture {
public:
    explicit Texture(const cv::Mat& luma);

    /// What blur and misregistration act on: the squared gradient, with a floor that stands for noise.
    const cv::Mat1f& contrast() const { return contrast_; }

    /// From 0 where the picture is flat to 1, so that a few bright edges, such as a caption's, outvote nothing.
    const cv::Mat1f& presence() const { return presence_; }

    /// The value that `share` of the detail lies below. `values` is CV_32FC1, on any cells.
    float quantile(const cv::Mat& values, double share) const;

private:
    cv::Mat1f contrast_, presence_;
};

}  // namespace unshimmer::fusion
