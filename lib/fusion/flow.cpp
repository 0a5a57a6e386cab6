#include "lib/fusion/flow.hpp"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/geometry.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/vectorised.hpp"

namespace unshimmer::fusion {
namespace {

constexpr int cell_px = 4;
constexpr double window_cells = 1.25;
constexpr double trend_cells = 1;

/// Added to each cell's structure tensor, as a share of the picture's mean: flat parts follow their surroundings.
constexpr double damping = 0.1;

/// A symmetric tensor, as xx, xy and yy, times a vector.
cv::Vec2f times(const cv::Vec3f& tensor, const cv::Vec2f& v) {
    return {tensor[0] * v[0] + tensor[1] * v[1], tensor[1] * v[0] + tensor[2] * v[1]};
}

UNSHIMMER_VECTORISED void mix(const float* from, const float* to, float share, std::span<float> result) {
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = from[i] + share * (to[i] - from[i]);
}

/// Places `step` apart along a row, each moved by two of the `shifts`.
UNSHIMMER_VECTORISED void place(const float* shifts, float step, float y, std::span<cv::Point2f> places) {
    for (int x = 0; x < int(places.size()); ++x) {
        places[x].x = (x + 0.5F) * step - 0.5F + shifts[2 * x];
        places[x].y = y + shifts[2 * x + 1];
    }
}

/// A continuous luma at some places. For a place outside it, the value is the one in `beyond`.
UNSHIMMER_VECTORISED void read_bilinearly(const cv::Mat& luma, std::span<const cv::Point2f> places, const float* beyond,
                                          float* __restrict values) {
    const auto* const pixels = luma.ptr<float>();
    const int width = luma.cols, height = luma.rows;
    const int right = width > 1 ? 1 : 0, down = height > 1 ? width : 0;
    const int last_column = std::max(width - 2, 0), last_row = std::max(height - 2, 0);
    for (std::size_t i = 0; i < places.size(); ++i) {
        const float x = std::min(std::max(0.0F, places[i].x), width - 1.0F);
        const float y = std::min(std::max(0.0F, places[i].y), height - 1.0F);
        const int column = std::min(int(x), last_column), row = std::min(int(y), last_row), at = row * width + column;
        const float upper = pixels[at] + (x - column) * (pixels[at + right] - pixels[at]);
        const float lower = pixels[at + down] + (x - column) * (pixels[at + down + right] - pixels[at + down]);
        const float value = upper + (y - row) * (lower - upper), other = beyond[i];
        values[i] = std::max(std::abs(x - places[i].x), std::abs(y - places[i].y)) < 0.5F ? value : other;
    }
}

}  // namespace

cv::Mat gradient_of(const cv::Mat& picture) {
    std::array<cv::Mat, 2> slopes;
    cv::Sobel(picture, slopes[0], CV_32F, 1, 0, 1, 0.5);
    cv::Sobel(picture, slopes[1], CV_32F, 0, 1, 1, 0.5);
    cv::Mat gradient;
    cv::merge(slopes.data(), slopes.size(), gradient);
    return gradient;
}

cv::Size cells_of(cv::Size size) {
    return {(size.width + cell_px - 1) / cell_px, (size.height + cell_px - 1) / cell_px};
}

cv::Mat smoothed(const cv::Mat& cells, double sigma) {
    const int side = 2 * cvCeil(2 * sigma) + 1;
    cv::Mat result;
    cv::GaussianBlur(cells, result, {side, side}, sigma, sigma, cv::BORDER_REFLECT);
    return result;
}

cv::Mat pooled(const cv::Mat& picture, double sigma) {
    cv::Mat cells;
    cv::resize(picture, cells, cells_of(picture.size()), 0, 0, cv::INTER_AREA);
    return smoothed(cells, sigma);
}

cv::Mat spread_over(const cv::Mat& cells, cv::Size size) {
    cv::Mat result;
    cv::resize(cells, result, size, 0, 0, cv::INTER_LINEAR);
    return result;
}

SpreadRows::SpreadRows(const cv::Mat& cells, cv::Size size)
    : widened_(spread_over(cells, {size.width, cells.rows})),
      cells_in_row_(float(cells.rows) / size.height),
      row_(std::size_t(size.width) * cells.channels()) {}

std::span<float> SpreadRows::operator[](int y) {
    const float place = std::clamp((y + 0.5F) * cells_in_row_ - 0.5F, 0.0F, widened_.rows - 1.0F);
    const int above = int(place), below = std::min(above + 1, widened_.rows - 1);
    mix(widened_.ptr<float>(above), widened_.ptr<float>(below), place - above, row_);
    return row_;
}

SourceRows::SourceRows(const cv::Mat& flow, cv::Size from, cv::Size to)
    : shifts_px_(flow.mul(cv::Scalar(from.width, from.height)), to),
      step_(float(from.width) / to.width, float(from.height) / to.height),
      row_(to.width) {}

std::span<const cv::Point2f> SourceRows::operator[](int y) {
    place(shifts_px_[y].data(), step_.width, (y + 0.5F) * step_.height - 0.5F, row_);
    return row_;
}

cv::Mat sources_of(const cv::Mat& flow, cv::Size from, cv::Size to) {
    cv::Mat_<cv::Point2f> sources(to);
    SourceRows rows(flow, from, to);
    for (int y = 0; y < to.height; ++y) std::ranges::copy(rows[y], sources[y]);
    return sources;
}

cv::Mat flow_of(const cv::Matx23d& map, cv::Size size, cv::Size cells) {
    const cv::Matx23f from_cell = imaging::compose(map - cv::Matx23d::eye(), imaging::resizing(cells, size));
    const cv::Vec2f to_share(1.0F / size.width, 1.0F / size.height);
    cv::Mat2f flow(cells);
    for (int y = 0; y < cells.height; ++y) {
        for (int x = 0; x < cells.width; ++x) flow(y, x) = cv::Vec2f(from_cell * cv::Vec3f(x, y, 1)).mul(to_share);
    }
    return flow;
}

cv::Mat inside(const cv::Mat& flow) {
    cv::Mat within;
    cv::inRange(sources_of(flow, flow.size(), flow.size()), cv::Scalar::all(-0.5),
                cv::Scalar(flow.cols - 0.5, flow.rows - 0.5), within);
    return imaging::to_float(within);
}

cv::Mat moved(const cv::Mat& picture, const cv::Mat& flow, cv::Size size) {
    cv::Mat result;
    cv::remap(picture, result, sources_of(flow, picture.size(), size), cv::noArray(), cv::INTER_LINEAR,
              cv::BORDER_REPLICATE);
    return result;
}

cv::Mat moved_like(const cv::Mat& model, const cv::Mat& picture, const cv::Mat& flow) {
    constexpr double black = 1e-6;
    CV_Assert(picture.type() == CV_32F && picture.isContinuous());
    cv::Mat result(model.size(), CV_32F);
    SourceRows sources(flow, picture.size(), model.size());
    for (int y = 0; y < model.rows; ++y)
        read_bilinearly(picture, sources[y], model.ptr<float>(y), result.ptr<float>(y));
    result *= (cv::mean(model)[0] + black) / (cv::mean(result)[0] + black);
    return result;
}

cv::Mat chained(const cv::Mat& first, const cv::Mat& second) { return second + moved(first, second, second.size()); }

cv::Mat remainder(const cv::Mat& whole, const cv::Mat& first) {
    cv::Mat rest = whole - first;
    for (int i = 0; i < 2; ++i) rest = whole - moved(first, rest, first.size());
    return rest;
}

cv::Mat inverted(const cv::Mat& flow) { return remainder(cv::Mat::zeros(flow.size(), flow.type()), flow); }

cv::Mat filled(const cv::Mat2f& flow, const cv::Mat1f& known) {
    cv::Mat2f around(flow.size(), cv::Vec2f());
    if (flow.total() > 1) {
        cv::Mat known_twice, sums, weights;
        cv::merge(std::vector<cv::Mat>{known, known}, known_twice);
        cv::pyrDown(flow.mul(known_twice), sums);
        cv::pyrDown(known_twice, weights);
        cv::Mat coarse_known;
        cv::extractChannel(weights, coarse_known, 0);
        cv::pyrUp(filled(sums / (weights + cv::Scalar::all(1e-6)), cv::min(2 * coarse_known, 1)), around, flow.size());
    }
    for (int i = 0; i < flow.size().area(); ++i) around[0][i] += (flow[0][i] - around[0][i]) * known[0][i];
    return around;
}

FlowSolver::FlowSolver(cv::Mat reference) : reference_(std::move(reference)), gradient_(gradient_of(reference_)) {
    cv::Mat3f products(reference_.size());
    std::transform(gradient_[0], gradient_[0] + gradient_.total(), products[0],
                   [](cv::Vec2f g) { return cv::Vec3f(g[0] * g[0], g[0] * g[1], g[1] * g[1]); });
    tensors_ = pooled(products, 0);
    const cv::Scalar mean = cv::mean(tensors_);
    const float floor = damping * (mean[0] + mean[2]) / 2 + 1e-10;
    inverses_ = smoothed(tensors_, window_cells);
    for (cv::Vec3f& tensor : inverses_) {
        const float xx = tensor[0] + floor, yy = tensor[2] + floor;
        tensor = cv::Vec3f(yy, -tensor[1], xx) / (xx * yy - tensor[1] * tensor[1]);
    }
}

cv::Mat FlowSolver::improved(const cv::Mat& picture, const cv::Mat& flow) const {
    constexpr float longest_step_px = 1.5;  // the gradient says nothing about what lies further off

    const cv::Mat1f seen = moved_like(reference_, picture, flow);
    cv::Mat2f pull(seen.size());
    for (int i = 0; i < seen.size().area(); ++i) pull[0][i] = gradient_[0][i] * (reference_[0][i] - seen[0][i]);

    // Each cell votes for where it would go, as firmly as it has edges. Only the votes' departure from the smooth
    // trend is averaged, so that a stretch or a turn is followed without bias, and noise cannot build up over steps.
    const cv::Vec2f to_px(seen.cols, seen.rows);
    cv::Mat2f result = smoothed(flow, trend_cells);
    const cv::Mat2f rough = flow - result;
    cv::Mat2f votes = pooled(pull, 0);
    for (int i = 0; i < votes.size().area(); ++i) votes[0][i] += times(tensors_[0][i], rough[0][i].mul(to_px));
    votes = smoothed(votes, window_cells);
    for (int i = 0; i < votes.size().area(); ++i) {
        const cv::Vec2f step = times(inverses_[0][i], votes[0][i]);
        for (int axis = 0; axis < 2; ++axis)
            result[0][i][axis] += std::clamp(step[axis], -longest_step_px, longest_step_px) / to_px[axis];
    }
    return result;
}

}  // namespace unshimmer::fusion
