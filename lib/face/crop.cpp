#include "lib/face/crop.hpp"

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::face {

using namespace imaging;

namespace {

constexpr int smallest_side = 128, largest_side = 1024;

cv::Matx23d squaring(double pixel_aspect) { return {pixel_aspect, 0, 0, 0, 1, 0}; }

}  // namespace

double native_side(const Landmarks& landmarks, double pixel_aspect) {
    const cv::Matx23d transform = place_face(landmarks, pixel_aspect, largest_side).transform;
    return largest_side /
           std::min(std::hypot(transform(0, 0), transform(1, 0)), std::hypot(transform(0, 1), transform(1, 1)));
}

int crop_side(double side, int previous) {
    if (side > 0.35 * previous && side < 1.2 * previous) return previous;
    int rounded = smallest_side;
    while (rounded < side && rounded < largest_side) rounded *= 2;
    return rounded;
}

Placement place_face(const Landmarks& landmarks, double pixel_aspect, int side) {
    const cv::Matx23d square = squaring(pixel_aspect);
    return {compose(similarity(transformed(square, landmarks), template_points(Template::ffhq, side)), square),
            {side, side}};
}

cv::Rect2f template_box(int side) { return {0.25F * side, 0.22F * side, 0.5F * side, 0.68F * side}; }

Detection face_in(const cv::Rect2f& box) {
    const cv::Rect2f from = template_box(largest_side);
    const cv::Matx23d to_box(box.width / from.width, 0, box.x, 0, box.height / from.height, box.y);
    return {box, transformed(compose(to_box, shifting(-from.tl())), template_points(Template::ffhq, largest_side)), 1};
}

double eye_distance(const Landmarks& landmarks, double pixel_aspect) {
    return imaging::eye_distance(transformed(squaring(pixel_aspect), landmarks));
}

cv::Mat cut(const cv::Mat& image, const Placement& placement) {
    return converted(clamped(warp(image, placement.transform, placement.size)), CV_32FC3);
}

}  // namespace unshimmer::face
