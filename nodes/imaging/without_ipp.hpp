#pragma once

#include <opencv2/core/base.hpp>

namespace unshimmer::imaging {

/// While this lives, OpenCV does not use Intel's IPP on this thread. Hold one round `cv::dft`, and round `cv::filter2D`
/// with a wide kernel: IPP's transforms ask who made the processor over and over, which a virtual machine traps, and
/// that takes several times as long as the transform.
class WithoutIpp {
public:
    WithoutIpp() { cv::ipp::setUseIPP(false); }
    ~WithoutIpp() { cv::ipp::setUseIPP(before_); }
    WithoutIpp(const WithoutIpp&) = delete;
    WithoutIpp& operator=(const WithoutIpp&) = delete;

private:
    bool before_ = cv::ipp::useIPP();
};

}  // namespace unshimmer::imaging
