#pragma once

#include <array>
#include <opencv2/core/types.hpp>

/// Pixel centres are at whole coordinates throughout.
namespace unshimmer::imaging {

/// The image-left eye, the other eye, the nose tip, the image-left mouth corner and the other corner.
using Landmarks = std::array<cv::Point2f, 5>;

/// Where a network expects the landmarks: restorers on FFHQ's template, recognisers on dlib's or ArcFace's.
enum class Template { ffhq, dlib, arcface };

/// A template's landmarks in a square crop of `side` pixels.
Landmarks template_points(Template kind, int side);

/// The rotation, scale and shift that takes `from` closest to `to`, in least squares.
/// Throws if the points of `from` all coincide or are not finite.
cv::Matx23d similarity(const Landmarks& from, const Landmarks& to);

/// What `cv::resize` does to coordinates.
cv::Matx23d resizing(cv::Size2d from, cv::Size2d to);

cv::Matx23d shifting(cv::Point2d by);

/// `first`, and then `second`.
cv::Matx23d compose(const cv::Matx23d& second, const cv::Matx23d& first);

cv::Matx23d inverse(const cv::Matx23d& transform);

/// How much a transform enlarges lengths; the geometric mean, if its axes differ.
double scale_of(const cv::Matx23d& transform);

cv::Point2f transformed(const cv::Matx23d& transform, cv::Point2f point);
Landmarks transformed(const cv::Matx23d& transform, const Landmarks& points);

/// The upright box round a transformed box.
cv::Rect2f transformed(const cv::Matx23d& transform, const cv::Rect2f& box);

/// The area that a picture's pixels cover, which starts half a pixel before the first centre.
cv::Rect2f extent_of(cv::Size size);

/// The pixels that a box touches, and `margin` more on every side.
cv::Rect pixels_under(const cv::Rect2f& box, int margin = 0);

cv::Point2f centre_of(const cv::Rect2f& box);

double eye_distance(const Landmarks& landmarks);

}  // namespace unshimmer::imaging
