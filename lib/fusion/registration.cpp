#include "lib/fusion/registration.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "lib/fusion/flow.hpp"
#include "lib/fusion/weights.hpp"
#include "lib/imaging/in_parallel.hpp"
#include "lib/imaging/pixels.hpp"

namespace unshimmer::fusion {
namespace {

/// Of Gauss-Newton, in the first round and in each later one.
constexpr int first_steps = 4;
constexpr int later_steps = 2;

constexpr float most_over_median = 5;

/// A smaller face may lack the anchor's finest levels.
const cv::Mat& level_of(const Exposure& exposure, std::size_t level) {
    return exposure.luma[std::min(level, exposure.luma.size() - 1)];
}

cv::Mat weighted_mean(const std::vector<cv::Mat>& pictures, const std::vector<cv::Mat>& weights) {
    const cv::Size size = pictures.front().size();
    cv::Mat sum = cv::Mat::zeros(size, CV_32F);
    cv::Mat total = cv::Mat::zeros(weights.front().size(), CV_32F);
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        cv::accumulateProduct(pictures[i], spread_over(weights[i], size), sum);
        total += weights[i];
    }
    return sum / spread_over(total, size);
}

/// A flow held to what its own spread makes likely of turbulence. What lies beyond that is a thing that moved.
cv::Mat without_outliers(const cv::Mat& flow) {
    const cv::Scalar shift = cv::mean(flow);
    const cv::Mat departure = cv::Mat(flow - shift).reshape(1);
    const float limit = most_over_median * imaging::quantile(cv::abs(departure), 0.5);
    return cv::Mat(cv::max(cv::min(departure, limit), -limit)).reshape(2) + shift;
}

/// Takes the mean out of the flows. Something that moves, and so agrees with no other frame, stays where the anchor has
/// it.
void centre(std::vector<cv::Mat>& flows, const std::vector<cv::Mat>& agreement) {
    const cv::Size size = flows.front().size();
    cv::Mat2f sum(size, cv::Vec2f());
    cv::Mat1f total(size, 0.0F);
    for (std::size_t i = 0; i < flows.size(); ++i) {
        const cv::Mat1f weight = spread_over(agreement[i], size);
        for (int cell = 0; cell < size.area(); ++cell) sum[0][cell] += flows[i].at<cv::Vec2f>(cell) * weight[0][cell];
        total += weight;
    }
    for (int cell = 0; cell < size.area(); ++cell) sum[0][cell] /= total[0][cell];
    const cv::Mat back = inverted(without_outliers(sum));
    for (cv::Mat& flow : flows) flow = chained(flow, back);
}

}  // namespace

Registration register_burst(std::span<const Exposure> exposures, std::size_t anchor, Effort effort) {
    // The level of each round. A round aligns the frames with the last round's mean, and so makes a sharper one.
    const std::size_t finest = exposures[anchor].luma.size() - 1;
    std::vector<std::size_t> rounds(effort == Effort::still ? 1 : 0, 0);
    for (std::size_t level = 0; level <= finest; ++level) rounds.push_back(level);
    if (effort == Effort::still) rounds.push_back(finest);

    const std::size_t count = exposures.size();
    Registration result{.flows = std::vector<cv::Mat>(count, cv::Mat::zeros(1, 1, CV_32FC2)),
                        .agreement = std::vector<cv::Mat>(count, cv::Mat::ones(1, 1, CV_32F))};
    cv::Mat reference = exposures[anchor].luma.front();
    for (std::size_t round = 0; round < rounds.size(); ++round) {
        const FlowSolver solver(reference);
        const int steps = round == 0 ? first_steps : later_steps;
        imaging::in_parallel(count, [&](std::size_t i) {
            const cv::Mat& level = level_of(exposures[i], rounds[round]);
            cv::Mat& flow = result.flows[i];
            flow = spread_over(flow, cells_of(reference.size()));
            for (int step = 0; step < steps; ++step) flow = solver.improved(level, flow);
        });
        centre(result.flows, result.agreement);

        const std::size_t next = rounds[std::min(round + 1, rounds.size() - 1)];
        std::vector<cv::Mat> aligned(count);
        imaging::in_parallel(count, [&](std::size_t i) {
            aligned[i] = moved_like(exposures[anchor].luma[next], level_of(exposures[i], next), result.flows[i]);
        });
        result.agreement = agreement(aligned, anchor);
        reference = weighted_mean(aligned, result.agreement);
        if (round + 1 == rounds.size()) result.luck = luck(aligned, reference);
    }
    return result;
}

}  // namespace unshimmer::fusion
