#include "nodes/fusion/flow.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace unshimmer::fusion {
namespace {

constexpr int cell_px = 4;
constexpr double window_cells = 1.25;
constexpr double smoothing_cells = 0.5;

/// Added to each cell's structure tensor, as a share of the picture's mean: flat parts follow their surroundings.
constexpr double damping = 0.1;

cv::Mat smoothed(const cv::Mat& cells, double sigma) {
    const int side = 2 * cvCeil(2 * sigma) + 1;
    cv::Mat result;
    cv::GaussianBlur(cells, result, {side, side}, sigma, sigma, cv::BORDER_REFLECT);
    return result;
}

}  // namespace

cv::Size cells_of(cv::Size size) {
    return {(size.width + cell_px - 1) / cell_px, (size.height + cell_px - 1) / cell_px};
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

cv::Mat moved(const cv::Mat& picture, const cv::Mat& flow, cv::Size size) {
    cv::Mat result;
    cv::remap(picture, result, sources_of(flow, picture.size(), size), cv::noArray(), cv::INTER_LINEAR,
              cv::BORDER_REPLICATE);
    return result;
}

cv::Mat moved_like(const cv::Mat& model, const cv::Mat& picture, const cv::Mat& flow) {
    constexpr double black = 1e-6;
    cv::Mat result = moved(picture, flow, model.size());
    result *= (cv::mean(model)[0] + black) / (cv::mean(result)[0] + black);
    return result;
}

cv::Mat chained(const cv::Mat& first, const cv::Mat& second) { return second + moved(first, second, second.size()); }

cv::Mat inverted(const cv::Mat& flow) {
    cv::Mat inverse = -flow;
    for (int i = 0; i < 2; ++i) inverse = -moved(flow, inverse, flow.size());
    return inverse;
}

FlowSolver::FlowSolver(cv::Mat reference) : reference_(std::move(reference)) {
    cv::Mat1f dx;
    cv::Mat1f dy;
    cv::Sobel(reference_, dx, CV_32F, 1, 0, 1, 0.5);
    cv::Sobel(reference_, dy, CV_32F, 0, 1, 1, 0.5);
    cv::merge(std::vector<cv::Mat>{dx, dy}, gradient_);

    cv::Mat products;
    cv::merge(std::vector<cv::Mat>{dx.mul(dx), dx.mul(dy), dy.mul(dy)}, products);
    inverse_ = pooled(products, window_cells);
    const cv::Scalar mean = cv::mean(inverse_);
    const float floor = damping * (mean[0] + mean[2]) / 2 + 1e-10;
    for (cv::Vec3f& tensor : inverse_) {
        const float xx = tensor[0] + floor;
        const float yy = tensor[2] + floor;
        tensor = cv::Vec3f(yy, -tensor[1], xx) / (xx * yy - tensor[1] * tensor[1]);
    }
}

cv::Mat FlowSolver::improved(const cv::Mat& picture, const cv::Mat& flow) const {
    constexpr float longest_step_px = 1.5;  // the gradient says nothing about what lies further off

    const cv::Mat1f seen = moved_like(reference_, picture, flow);
    cv::Mat2f pull(seen.size());
    for (int y = 0; y < seen.rows; ++y) {
        for (int x = 0; x < seen.cols; ++x) pull[y][x] = gradient_[y][x] * (reference_[y][x] - seen[y][x]);
    }
    cv::Mat2f steps = pooled(pull, window_cells);
    for (int y = 0; y < steps.rows; ++y) {
        for (int x = 0; x < steps.cols; ++x) {
            const cv::Vec3f inverse = inverse_[y][x];
            const cv::Vec2f sum = steps[y][x];
            steps[y][x] = {
                std::clamp(inverse[0] * sum[0] + inverse[1] * sum[1], -longest_step_px, longest_step_px) / seen.cols,
                std::clamp(inverse[1] * sum[0] + inverse[2] * sum[1], -longest_step_px, longest_step_px) / seen.rows};
        }
    }
    return smoothed(flow + steps, smoothing_cells);
}

}  // namespace unshimmer::fusion
