#include "lib/face/usability.hpp"

#include "lib/face/crop.hpp"
#include "lib/imaging/pixels.hpp"

namespace unshimmer::face {

namespace {

/// Values of `facing`: a profile or the back of a head is below the first, and a three-quarter view above the second.
constexpr float turned_away = 0.4F, facing_enough = 0.6F;

constexpr float doubtful_score = 0.55F, sure_score = 0.75F;

/// The distance between the eyes over that from eyes to mouth: about 0.95 from the front, and less as the head turns.
float facing(const imaging::Landmarks& points, double pixel_aspect) {
    const cv::Point2f down = (points[3] + points[4] - points[0] - points[1]) / 2;
    return eye_distance(points, pixel_aspect) / (std::hypot(down.x * pixel_aspect, down.y) + 1e-6);
}

}  // namespace

float turn_of(const imaging::Landmarks& points) {
    const cv::Point2f eyes = (points[0] + points[1]) / 2, down = (points[3] + points[4]) / 2 - eyes;
    return static_cast<float>(std::abs(down.cross(points[2] - eyes)) / (down.dot(down) + 1e-6));
}

bool is_turned_away(const Detection& face, double pixel_aspect) {
    return facing(face.landmarks, pixel_aspect) < turned_away;
}

float presence(const Detection& face, double pixel_aspect) {
    return imaging::ramp(facing(face.landmarks, pixel_aspect), turned_away, facing_enough) *
           imaging::ramp(face.score, doubtful_score, sure_score);
}

}  // namespace unshimmer::face
