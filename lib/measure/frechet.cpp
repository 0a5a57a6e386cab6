#include "lib/measure/frechet.hpp"

#include <algorithm>
#include <opencv2/core.hpp>

namespace unshimmer::measure {

namespace {

/// A set's mean, and a matrix F with no more rows than columns such that F' F is its covariance.
struct Spread {
    cv::Mat mean, factor;

    explicit Spread(const cv::Mat& features) {
        cv::Mat samples;
        features.convertTo(samples, CV_64F);
        cv::reduce(samples, mean, 0, cv::REDUCE_AVG);
        factor = (samples - cv::repeat(mean, samples.rows, 1)) / std::sqrt(samples.rows - 1);
        if (factor.rows <= factor.cols) return;
        const cv::SVD covariance(factor.t() * factor);
        cv::Mat deviations;
        cv::sqrt(covariance.w, deviations);
        factor = cv::Mat::diag(deviations) * covariance.vt;
    }
};

}  // namespace

double frechet_distance(const cv::Mat& a, const cv::Mat& b) {
    const Spread x(a), y(b);
    // The eigenvalues of (A B)^(1/2) are the singular values of Fa Fb'.
    cv::Mat singular_values;
    cv::SVD::compute(x.factor * y.factor.t(), singular_values);
    const double traces = x.factor.dot(x.factor) + y.factor.dot(y.factor) - 2 * cv::sum(singular_values)[0];
    return std::max(0.0, cv::norm(x.mean, y.mean, cv::NORM_L2SQR) + traces);
}

}  // namespace unshimmer::measure
