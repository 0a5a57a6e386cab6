#include "lib/fusion/flow.hpp"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/geometry.hpp"
#include "lib/imaging/pixels.hpp"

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

cv::Mat sources_of(const cv::Mat& flow, cv::Size from, cv::Size to) {
    cv::Mat2f sources = spread_over(flow, to);
    const cv::Size2f extent = from;
    const cv::Size2f step(extent.width / to.width, extent.height / to.height);
    for (int y = 0; y < to.height; ++y) {
        cv::Vec2f* row = sources[y];
        const float top = (y + 0.5F) * step.height - 0.5F;
        for (int x = 0; x < to.width; ++x) {
            row[x] = {(x + 0.5F) * step.width - 0.5F + row[x][0] * extent.width, top + row[x][1] * extent.height};
        }
    }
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
    cv::Mat result = model.clone();
    cv::remap(picture, result, sources_of(flow, picture.size(), model.size()), cv::noArray(), cv::INTER_LINEAR,
              cv::BORDER_TRANSPARENT);
    result *= (cv::mean(model)[0] + black) / (cv::mean(result)[0] + black);
    return result;
}

cv::Mat chained(const cv::Mat& first, const cv::Mat& second) { return second + moved(first, second, second.size()); }

cv::Mat inverted(const cv::Mat& flow) {
    cv::Mat inverse = -flow;
    for (int i = 0; i < 2; ++i) inverse = -moved(flow, inverse, flow.size());
    return inverse;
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
