#include "lib/fusion/filter.hpp"

#include <algorithm>
#include <opencv2/core.hpp>

#include "lib/fusion/filter_input.hpp"
#include "lib/imaging/in_parallel.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::fusion {
namespace {

constexpr int usual_side = 128;

/// A larger picture goes through the network in tiles, each of which sees a margin beyond what it answers for.
constexpr int longest_core = 640, margin = 48;

/// The network learned from crops with at least this share of a frame's pixel in each of theirs, and from blurs up to
/// about this deviation. Beyond either, a picture is filtered at half its size.
constexpr double least_native_share = 0.35, widest_blur_px = 5;

struct Span {
    int start;       ///< of the tile
    cv::Range core;  ///< in the picture
};

/// Tiles of one length along a side, which is a multiple of `stride`. They reach past the side only if it is shorter.
std::pair<int, std::vector<Span>> spans_along(int side, int stride) {
    const int count = (side + longest_core - 1) / longest_core, core = (side + count - 1) / count;
    const int length = int(cv::alignSize(core + std::min(count - 1, 2) * margin, stride));
    std::vector<Span> spans;
    for (int start = 0; start < side; start += core)
        spans.push_back(
            {std::clamp(start - margin, 0, std::max(side - length, 0)), {start, std::min(start + core, side)}});
    return {length, spans};
}

Evidence shrunk(Evidence evidence, cv::Size size, int by) {
    if (!evidence.noise.empty()) evidence.noise = imaging::resample(evidence.noise, size);
    evidence.shimmer_px /= by;
    return evidence;
}

}  // namespace

LearnedFilter::LearnedFilter(const network::Weights& weights, network::Backend backend)
    : layout_(network::FilterLayout::of(weights)),
      network_([layout = layout_](const auto& shapes) { return filter_graph(layout, shapes.at(0)); }, weights, backend,
               {network::test_pattern({1, usual_side, usual_side, network::filter_plane::count})}) {}

cv::Mat LearnedFilter::answer_to(const cv::Mat& planes) const {
    const auto [width, columns] = spans_along(planes.cols, layout_.largest_stride());
    const auto [height, rows] = spans_along(planes.rows, layout_.largest_stride());
    cv::Mat answer(planes.size(), CV_32FC3);
    imaging::in_parallel(rows.size() * columns.size(), [&](std::size_t i) {
        const Span &row = rows[i / columns.size()], &column = columns[i % columns.size()];
        const cv::Point corner(column.start, row.start);
        const cv::Mat seen = planes(cv::Rect(corner, cv::Size(width, height)) & cv::Rect({}, planes.size()));
        cv::Mat tile;
        cv::copyMakeBorder(seen, tile, 0, height - seen.rows, 0, width - seen.cols, cv::BORDER_REFLECT_101);
        const cv::Mat made = network::to_picture(network_.run({network::to_channels_last(tile, 1, 0)}).at(0), 0, 1, 0);
        made(row.core - corner.y, column.core - corner.x).copyTo(answer(row.core, column.core));
    });
    return answer;
}

Deconvolved LearnedFilter::operator()(const cv::Mat& crop, const Evidence& evidence, double amount) const {
    const std::optional<double> by_shimmer = sureness_by_shimmer(evidence);
    const Diagnosis found = by_shimmer ? Diagnosis{.sureness = *by_shimmer} : diagnose(crop, evidence);
    amount *= found.sureness;
    if (amount == 0) return {crop, found.blur_px};

    int by = 1;
    const double share = evidence.native_share;
    while (by * share < least_native_share ||
           (found.blur_px / share > by * widest_blur_px && crop.cols / by > usual_side))
        by *= 2;
    const cv::Size size((crop.cols + by - 1) / by, (crop.rows + by - 1) / by);
    const double gain = imaging::exposure_gain(crop);
    const cv::Mat planes = filter_planes(imaging::resample(crop, size), shrunk(evidence, size, by), gain);
    const cv::Mat change = imaging::resample(change_of(answer_to(planes), planes), crop.size());
    return {imaging::clamped(crop + change * (amount / gain)), found.blur_px};
}

}  // namespace unshimmer::fusion
