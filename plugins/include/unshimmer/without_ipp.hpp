#pragma once

#include <opencv2/core/base.hpp>

namespace unshimmer {

/// While this lives, OpenCV does not use Intel's IPP on this thread. IPP asks who made the processor over and over,
/// which a virtual machine traps. That makes `cv::dft` and a wide `cv::filter2D` several times slower, and arithmetic
/// with a scalar a hundred times.
class WithoutIpp {
public:
    WithoutIpp() { cv::ipp::setUseIPP(false); }
    ~WithoutIpp() { cv::ipp::setUseIPP(before_); }
    WithoutIpp(const WithoutIpp&) = delete;
    WithoutIpp& operator=(const WithoutIpp&) = delete;

private:
    bool before_ = cv::ipp::useIPP();
};

}  // namespace unshimmer
