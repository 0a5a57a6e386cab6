#include "lib/fusion/camera.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <opencv2/core.hpp>

#include "lib/fusion/flow.hpp"
#include "lib/fusion/texture.hpp"
#include "lib/imaging/geometry.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::fusion {
namespace {

using imaging::compose;
using imaging::inverse;
using imaging::resizing;

constexpr double longest_side = 400;
constexpr int coarsest_side = 16;

/// A key frame serves while a frame is this like it, and has not left it by this share of its size.
constexpr double key_likeness = 0.85, key_reach = 0.1;

/// Less alike than this, two frames have a cut between them.
constexpr double cut_likeness = 0.5;

/// A luma with the same contrast wherever it has any. A faint background then counts as much as a bold subject does.
cv::Mat evened(const cv::Mat& luma) {
    constexpr double reach_px = 3, faintest = 0.01, pedestal = 4;
    const cv::Mat detail = luma - imaging::blurred(luma, reach_px);
    cv::Mat contrast;
    cv::sqrt(imaging::blurred(detail.mul(detail), reach_px) + std::pow(faintest * cv::mean(luma)[0], 2) + 1e-12,
             contrast);
    return detail / contrast + pedestal;
}

std::vector<cv::Mat> levels_of(const cv::Mat& image) {
    const auto shrunk = [](const cv::Mat& picture, int by) {
        return imaging::resample(picture, {(picture.cols + by - 1) / by, (picture.rows + by - 1) / by});
    };
    std::vector<cv::Mat> levels;
    cv::Mat level = imaging::luma(shrunk(image, cvCeil(std::max(image.cols, image.rows) / longest_side)));
    for (;; level = shrunk(level, 2)) {
        levels.insert(levels.begin(), imaging::blurred(level, 0.7));
        if (std::min(level.cols, level.rows) < 2 * coarsest_side) return levels;
    }
}

/// How far each cell's flow is from a map, in pixels.
cv::Mat misses_of(const cv::Matx23d& map, const cv::Mat& flow, cv::Size size) {
    const cv::Mat2f apart = flow - flow_of(map, size, flow.size());
    cv::Mat1f misses(flow.size());
    std::transform(apart.begin(), apart.end(), misses.begin(),
                   [&](cv::Vec2f by) { return std::hypot(by[0] * size.width, by[1] * size.height); });
    return misses;
}

/// The similarity that most of the detail follows, by iteratively reweighted least squares from `guess`.
/// In complex numbers it is p -> a p + b.
cv::Matx23d fitted(const cv::Mat& flow, cv::Size size, const Texture& texture, cv::Matx23d guess) {
    using Complex = std::complex<double>;
    constexpr int rounds = 5;
    constexpr double rigidity = 1e-2;  // one speck of detail cannot tell a roll or a zoom
    const cv::Size cells = flow.size();
    const cv::Mat2f from = sources_of(cv::Mat::zeros(cells, CV_32FC2), size, cells), to = sources_of(flow, size, cells);
    const cv::Mat1f trust = texture.presence().mul(inside(flow));
    for (int round = 0; round < rounds; ++round) {
        const cv::Mat1f misses = misses_of(guess, flow, size);
        const double reach = 3 * texture.quantile(misses, 0.25) + 0.01;
        double total = 1e-9, spread = rigidity * size.area();
        Complex sum_p, sum_q, moment = spread * Complex(guess(0, 0), guess(1, 0));
        for (int i = 0; i < cells.area(); ++i) {
            const double weight = trust[0][i] / std::pow(1 + std::pow(misses[0][i] / reach, 2), 2);
            const Complex p(from[0][i][0], from[0][i][1]), q(to[0][i][0], to[0][i][1]);
            total += weight;
            sum_p += weight * p;
            sum_q += weight * q;
            spread += weight * std::norm(p);
            moment += weight * std::conj(p) * q;
        }
        if (total < 1e-3) break;
        const Complex a = (moment - std::conj(sum_p) * sum_q / total) / (spread - std::norm(sum_p) / total);
        const Complex b = (sum_q - a * sum_p) / total;
        guess = {a.real(), -a.imag(), b.real(), a.imag(), a.real(), b.imag()};
    }
    return guess;
}

/// The map, as far as it explains the flow better than a fixed camera does. People who fill the picture each move in
/// their own way, and so does air, and a fit to them is no movement of the camera.
cv::Matx23d if_significant(const cv::Matx23d& map, const cv::Mat& flow, cv::Size size, const Texture& texture) {
    const auto miss_of = [&](const cv::Matx23d& guess) { return texture.quantile(misses_of(guess, flow, size), 0.5); };
    const cv::Matx23d fixed = cv::Matx23d::eye();
    return fixed + (map - fixed) * double(imaging::ramp(miss_of(fixed) / (miss_of(map) + 0.01F), 2, 3));
}

struct Match {
    cv::Matx23d map;  ///< from one frame's pixels to the other's
    double likeness;  ///< of their coarse shapes, once aligned: 1 for equal pictures, and about 0 for unrelated ones
};

Match match(const std::vector<cv::Mat>& from, const std::vector<cv::Mat>& to, cv::Size size, cv::Matx23d map) {
    for (std::size_t level = 0; level < from.size(); ++level) {
        const cv::Size own = from[level].size();
        const cv::Mat reference = evened(from[level]), other = evened(to[level]);
        const FlowSolver solver(reference);
        const Texture texture(reference);
        const cv::Matx23d shrink = resizing(size, own), enlarge = resizing(own, size);
        for (int pass = 0; pass < (level == 0 ? 3 : 1); ++pass) {
            const cv::Matx23d guess = compose(shrink, compose(map, enlarge));
            cv::Mat flow = flow_of(guess, own, cells_of(own));
            for (int step = 0; step < 2; ++step) flow = solver.improved(other, flow);
            cv::Matx23d found = fitted(flow, own, texture, guess);
            if (level + 1 == from.size()) found = if_significant(found, flow, own, texture);
            map = compose(enlarge, compose(found, shrink));
        }
    }
    const std::size_t coarse = std::min<std::size_t>(1, from.size() - 1);
    const auto shapes = [](const cv::Mat& luma) -> cv::Mat { return luma - imaging::blurred(luma, 4); };
    const cv::Mat own = shapes(from[coarse]);
    const cv::Mat other = shapes(moved_like(from[coarse], to[coarse], flow_of(map, size, cells_of(own.size()))));
    const double unseen = std::pow(0.01 * cv::norm(from[coarse]), 2) + 1e-12;
    return {map, 1 - cv::norm(own, other, cv::NORM_L2SQR) / (own.dot(own) + other.dot(other) + unseen)};
}

}  // namespace

CameraTracker::Sighting CameraTracker::next(const cv::Mat& image) {
    Seen now{levels_of(image)};
    const auto matched_with = [&](const Seen& earlier) {
        const Match found = match(earlier.levels, now.levels, size_, compose(last_.pose, inverse(earlier.pose)));
        now.pose = compose(found.map, earlier.pose);
        return found;
    };
    const auto is_near = [&](const Match& found) {
        return cv::norm(flow_of(found.map, size_, {2, 2}), cv::NORM_INF) < key_reach && found.likeness > key_likeness;
    };
    bool continues = image.size() == size_;
    if (continues && !is_near(matched_with(key_))) {
        key_ = last_;
        continues = matched_with(key_).likeness > cut_likeness;
    }
    if (!continues) {
        now.pose = cv::Matx23d::eye();
        key_ = now;
        size_ = image.size();
        ++shot_;
    }
    last_ = now;
    return {now.pose, shot_};
}

cv::Matx23d smoothed_pose(std::span<const cv::Matx23d> poses, std::size_t now, double sigma) {
    cv::Vec3d moments(0, 0, 1e-9);
    cv::Matx23d sum, trend;
    for (std::size_t i = 0; i < poses.size(); ++i) {
        const double time = double(i) - double(now), weight = std::exp(-time * time / (2 * sigma * sigma));
        moments += weight * cv::Vec3d(1, time, time * time);
        sum += weight * poses[i];
        trend += weight * time * poses[i];
    }
    return (moments[2] * sum - moments[1] * trend) * (1 / (moments[0] * moments[2] - moments[1] * moments[1]));
}

}  // namespace unshimmer::fusion
