#include "nodes/restore/ensemble.hpp"

#include <opencv2/core.hpp>

namespace unshimmer::restore {

Ensemble ensemble_of(const network::Tensor& batch, double scale, double shift) {
    Ensemble ensemble(batch.shape().at(0));
    for (int item = 0; cv::Mat& member : ensemble) member = network::to_picture(batch, item++, scale, shift);
    return ensemble;
}

cv::Mat mean_of(const Ensemble& ensemble) {
    cv::Mat mean = cv::Mat::zeros(ensemble.at(0).size(), CV_32FC3);
    for (const cv::Mat& member : ensemble) cv::scaleAdd(member, 1.0 / ensemble.size(), mean, mean);
    return mean;
}

cv::Mat spread_of(const Ensemble& ensemble, const cv::Mat& mean) {
    cv::Mat squares = cv::Mat::zeros(mean.size(), CV_32FC3), difference, spread;
    for (const cv::Mat& member : ensemble) {
        cv::subtract(member, mean, difference);
        cv::multiply(difference, difference, difference);
        squares += difference;
    }
    cv::transform(squares, spread, cv::Matx13f::all(1.0F / (3 * ensemble.size())));
    cv::sqrt(spread, spread);
    return spread;
}

}  // namespace unshimmer::restore
