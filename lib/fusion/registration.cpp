#include "lib/fusion/registration.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "lib/fusion/flow.hpp"
#include "lib/fusion/wander.hpp"
#include "lib/fusion/weights.hpp"
#include "lib/imaging/in_parallel.hpp"

namespace unshimmer::fusion {
namespace {

/// Of Gauss-Newton, in the first round and in each later one.
constexpr int first_steps = 4;
constexpr int later_steps = 2;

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

cv::Mat view_flow(const Exposure& exposure, cv::Size cells) { return flow_of(exposure.view, exposure.size(), cells); }

/// The anchor in the result's view. Where a moving camera missed part of that, other frames show it.
cv::Mat first_reference(std::span<const Exposure> exposures, std::size_t anchor) {
    const cv::Mat& own = exposures[anchor].luma.front();
    if (exposures[anchor].view == cv::Matx23d::eye()) return own;
    const cv::Size cells = cells_of(own.size());
    cv::Mat reference = moved(own, view_flow(exposures[anchor], cells), own.size());
    for (const Exposure& other : exposures)
        reference = moved_like(reference, other.luma.front(), view_flow(other, cells));
    return moved_like(reference, own, view_flow(exposures[anchor], cells));
}

/// Takes the mean out of the flows, but for the camera's part. Returns the shimmer.
double centre(Registration& found, std::span<const Exposure> exposures, std::size_t anchor, const Texture& texture) {
    std::vector<cv::Mat> own(exposures.size());
    imaging::in_parallel(
        own.size(), [&](std::size_t i) { own[i] = found.flows[i] - view_flow(exposures[i], found.flows[i].size()); });
    const Wander wander(own, found.agreement, exposures[anchor].size());
    found.stillness = wander.stillness(texture);
    const cv::Mat back = inverted(wander.mean(own[anchor], found.stillness));
    imaging::in_parallel(own.size(), [&](std::size_t i) { found.flows[i] = chained(found.flows[i], back); });
    return wander.shimmer_px(texture);
}

/// No frame counts past its own edge, and past the anchor's there is nothing to disagree with.
void heed_edges(Registration& found, std::size_t anchor) {
    const cv::Size cells = found.agreement[anchor].size();
    const auto within = [&](std::size_t i) { return inside(spread_over(found.flows[i], cells)); };
    const cv::Mat unseen = 1 - within(anchor);
    imaging::in_parallel(found.flows.size(), [&](std::size_t i) {
        found.agreement[i] = cv::max(found.agreement[i], unseen).mul(within(i));
    });
    found.agreement[anchor] += 1e-3;  // where no frame has a pixel, the anchor's nearest shows
}

}  // namespace

Registration register_burst(std::span<const Exposure> exposures, std::size_t anchor, Effort effort, Subject subject) {
    // The level of each round. A round aligns the frames with the last round's mean, and so makes a sharper one.
    const std::size_t finest = exposures[anchor].luma.size() - 1;
    std::vector<std::size_t> rounds(effort == Effort::still ? 1 : 0, 0);
    for (std::size_t level = 0; level <= finest; ++level) rounds.push_back(level);
    if (effort == Effort::still) rounds.push_back(finest);

    const std::size_t count = exposures.size();
    Registration result{.flows = std::vector<cv::Mat>(count),
                        .agreement = std::vector<cv::Mat>(count, cv::Mat::ones(1, 1, CV_32F))};
    cv::Mat reference = first_reference(exposures, anchor);
    Texture texture(reference);
    for (std::size_t round = 0; round < rounds.size(); ++round) {
        const FlowSolver solver(reference);
        const cv::Size cells = cells_of(reference.size());
        const int steps = round == 0 ? first_steps : later_steps;
        imaging::in_parallel(count, [&](std::size_t i) {
            const cv::Mat& level = level_of(exposures[i], rounds[round]);
            cv::Mat& flow = result.flows[i];
            flow = round == 0 ? view_flow(exposures[i], cells) : spread_over(flow, cells);
            for (int step = 0; step < steps; ++step) flow = solver.improved(level, flow);
        });
        result.shimmer_px = centre(result, exposures, anchor, texture);

        const std::size_t next = rounds[std::min(round + 1, rounds.size() - 1)];
        const cv::Mat model = spread_over(reference, exposures[anchor].luma[next].size());
        std::vector<cv::Mat> aligned(count);
        imaging::in_parallel(count, [&](std::size_t i) {
            aligned[i] = moved_like(model, level_of(exposures[i], next), result.flows[i]);
        });
        texture = Texture(aligned[anchor]);
        result.agreement = agreement(aligned, anchor, texture, subject);
        if (subject == Subject::scene) heed_edges(result, anchor);
        reference = weighted_mean(aligned, result.agreement);
        if (round + 1 == rounds.size()) result.luck = luck(aligned, reference);
    }
    return result;
}

}  // namespace unshimmer::fusion
