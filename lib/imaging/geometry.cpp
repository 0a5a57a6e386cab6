#include "lib/imaging/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace unshimmer::imaging {

namespace {

struct Published {
    int side;
    Landmarks points;
};

Published published(Template kind) {
    switch (kind) {
        case Template::ffhq:
            return {
                512,
                {{{192.98F, 239.95F}, {318.90F, 240.19F}, {256.63F, 314.02F}, {201.26F, 371.41F}, {313.09F, 371.15F}}}};
        case Template::dlib:
            return {150, {{{47.6F, 46.2F}, {101.4F, 46.2F}, {74.5F, 78.6F}, {51.1F, 103.7F}, {97.9F, 103.7F}}}};
        case Template::arcface:
            return {112, {{{38.29F, 51.70F}, {73.53F, 51.50F}, {56.03F, 71.74F}, {41.55F, 92.37F}, {70.73F, 92.20F}}}};
    }
    throw std::invalid_argument("unknown template");
}

cv::Point2d mean_of(const Landmarks& points) {
    return cv::Point2d(std::accumulate(points.begin(), points.end(), cv::Point2f())) / double(points.size());
}

cv::Matx33d homogeneous(const cv::Matx23d& m) {
    return {m(0, 0), m(0, 1), m(0, 2), m(1, 0), m(1, 1), m(1, 2), 0, 0, 1};
}

}  // namespace

Landmarks template_points(Template kind, int side) {
    const auto [own_side, points] = published(kind);
    return transformed(resizing(cv::Size(own_side, own_side), cv::Size(side, side)), points);
}

cv::Matx23d similarity(const Landmarks& from, const Landmarks& to) {
    const cv::Point2d from_mean = mean_of(from), to_mean = mean_of(to);
    double along = 0, across = 0, spread = 0;
    for (std::size_t i = 0; i < from.size(); ++i) {
        const cv::Point2d p = cv::Point2d(from[i]) - from_mean, q = cv::Point2d(to[i]) - to_mean;
        along += p.dot(q);
        across += p.cross(q);
        spread += p.dot(p);
    }
    if (!std::isnormal(spread)) throw std::invalid_argument("the landmarks coincide or are not finite");
    const double c = along / spread, s = across / spread;
    return compose({c, -s, to_mean.x, s, c, to_mean.y}, shifting(-from_mean));
}

cv::Matx23d resizing(cv::Size2d from, cv::Size2d to) {
    const double x = to.width / from.width, y = to.height / from.height;
    return {x, 0, (x - 1) / 2, 0, y, (y - 1) / 2};
}

cv::Matx23d shifting(cv::Point2d by) { return {1, 0, by.x, 0, 1, by.y}; }

cv::Matx23d compose(const cv::Matx23d& second, const cv::Matx23d& first) { return second * homogeneous(first); }

cv::Matx23d inverse(const cv::Matx23d& transform) {
    const cv::Matx23d& m = transform;
    const double d = m(0, 0) * m(1, 1) - m(0, 1) * m(1, 0);
    return compose({m(1, 1) / d, -m(0, 1) / d, 0, -m(1, 0) / d, m(0, 0) / d, 0}, shifting({-m(0, 2), -m(1, 2)}));
}

double scale_of(const cv::Matx23d& transform) {
    return std::sqrt(std::abs(transform(0, 0) * transform(1, 1) - transform(0, 1) * transform(1, 0)));
}

cv::Point2f transformed(const cv::Matx23d& transform, cv::Point2f point) {
    return cv::Point2d(transform * cv::Vec3d(point.x, point.y, 1));
}

Landmarks transformed(const cv::Matx23d& transform, const Landmarks& points) {
    Landmarks moved;
    std::ranges::transform(points, moved.begin(), [&](cv::Point2f point) { return transformed(transform, point); });
    return moved;
}

cv::Rect2f transformed(const cv::Matx23d& transform, const cv::Rect2f& box) {
    const cv::Point2f half(std::abs(transform(0, 0)) * box.width / 2 + std::abs(transform(0, 1)) * box.height / 2,
                           std::abs(transform(1, 0)) * box.width / 2 + std::abs(transform(1, 1)) * box.height / 2);
    const cv::Point2f centre = transformed(transform, centre_of(box));
    return {centre - half, centre + half};
}

cv::Rect2f extent_of(cv::Size size) { return {cv::Point2f(-0.5F, -0.5F), cv::Size2f(size)}; }

cv::Rect pixels_under(const cv::Rect2f& box, int margin) {
    const cv::Point first(cvFloor(box.x + 0.5F), cvFloor(box.y + 0.5F));
    const cv::Point end(cvCeil(box.br().x + 0.5F), cvCeil(box.br().y + 0.5F));
    return {first - cv::Point(margin, margin), end + cv::Point(margin, margin)};
}

cv::Point2f centre_of(const cv::Rect2f& box) { return (box.tl() + box.br()) / 2; }

double eye_distance(const Landmarks& landmarks) { return cv::norm(landmarks[1] - landmarks[0]); }

}  // namespace unshimmer::imaging
