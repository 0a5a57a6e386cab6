#pragma once

#include <vector>

#include "lib/imaging/geometry.hpp"

namespace unshimmer::face {

struct Detection {
    cv::Rect2f box;
    imaging::Landmarks landmarks{};
    float score = 0;
};

/// A face's size: the side of a square with its box's area.
float size_of(const cv::Rect2f& box);

/// The area that two boxes share, over the area that they cover.
float overlap(const cv::Rect2f& a, const cv::Rect2f& b);

/// Whether two boxes overlap too much to be two faces.
bool is_same_face(const cv::Rect2f& a, const cv::Rect2f& b);

/// A face in other coordinates. Its box stays upright, and does not grow when the transform turns it.
Detection mapped(const cv::Matx23d& transform, const Detection& face);

/// A face in the mirror image of a picture `width` pixels wide, whose image-left eye is then the other one.
Detection mirrored(const Detection& face, int width);

/// The faces whose centres are in a region.
std::vector<Detection> centred_in(const cv::Rect2f& region, std::vector<Detection> faces);

/// How many frames of ordinary video a frame of this duration stands for: 1 down to 10 frames a second, and 2 at 5.
int slowness_of(double duration_s);

/// A detection as a vector, to be averaged and interpolated.
using Coordinates = cv::Vec<float, 15>;
Coordinates coordinates_of(const Detection& face);
Detection detection_at(const Coordinates& coordinates);

/// One detection for each group that overlaps, best first. It has the group's best score, and its mean place by
/// squared score, which is steadier than any one member's.
std::vector<Detection> merged(std::vector<Detection> candidates);

}  // namespace unshimmer::face
