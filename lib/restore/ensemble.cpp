#include "lib/restore/ensemble.hpp"

#include <cmath>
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

Estimate estimate_of(Ensemble ensemble) {
    if (ensemble.size() == 1) return {ensemble[0], {}, ensemble};
    const cv::Mat mean = mean_of(ensemble);
    return {mean, spread_of(ensemble, mean), std::move(ensemble)};
}

network::Term summary_of(const network::Term& members, int faces) {
    constexpr double lift = 16;  // without it, fp16 would round a small difference's square to nothing
    const int count = members.side(0) / faces, rows = members.side(2), columns = members.side(3);
    const network::Term stack = reshape(members, {1, count, faces * 3 * rows, columns});
    const network::Term centre = mean(stack, {1});
    const network::Term apart = (stack - centre) * lift;
    const network::Term squares = reshape(sum(apart * apart, {1}), {faces, 3, rows, columns});
    const network::Term spread = power(sum(squares, {1}), 0.5F) * (1 / (lift * std::sqrt(3 * count)));
    return network::concatenate({reshape(centre, squares.shape()), spread}, 1);
}

Estimate estimate_of(const network::Tensor& summary) {
    Estimate estimate{.spread = summary.plane(0, 3) * 0.5};
    cv::merge(std::vector{summary.plane(0, 0), summary.plane(0, 1), summary.plane(0, 2)}, estimate.mean);
    estimate.mean.convertTo(estimate.mean, CV_32F, 0.5, 0.5);
    return estimate;
}

}  // namespace unshimmer::restore
