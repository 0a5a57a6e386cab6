#include "nodes/recognise/metric.hpp"

#include <opencv2/core.hpp>

namespace unshimmer::recognise {

cv::Mat Metric::unit_rows(const cv::Mat& descriptors) const {
    cv::Mat rows;
    if (weight.empty() || descriptors.empty()) {
        rows = descriptors.clone();
    } else {
        cv::gemm(descriptors, weight, 1, cv::repeat(bias, descriptors.rows, 1), 1, rows, cv::GEMM_2_T);
    }
    for (int i = 0; i < rows.rows; ++i) cv::normalize(rows.row(i), rows.row(i));
    return rows;
}

}  // namespace unshimmer::recognise
