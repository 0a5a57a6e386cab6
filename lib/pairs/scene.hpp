#pragma once

#include <span>

#include "lib/pairs/dice.hpp"
#include "lib/pairs/labels.hpp"

/// The pictures that the detector learns from.
namespace unshimmer::pairs {

inline constexpr int scene_side = 192;

struct Scene {
    cv::Mat image;  ///< CV_8UC3
    std::vector<Label> labels;
};

/// A background in which a detector saw a face that is not there.
struct HardNegative {
    const Photograph* photograph;
    std::uint64_t seed;  ///< for `draw_background`
    cv::Point2f centre;  ///< of the false face
};

/// What scenes are made of, besides their photograph. Any list may be empty.
struct Props {
    std::span<const Photograph> deserted;   ///< with no faces
    std::span<const Photograph> portraits;  ///< with one face that fills most of the picture
    double rolled = 0;                      ///< the share of heads that lean far to a side
    double turned = 1;                      ///< how many times as often a profile is chosen as a frontal face
    std::span<const HardNegative> hard_negatives;
};

/// How much more often to show a photograph, from 1 to `turned`, for the most turned head in it.
double weight_of(const Photograph& photograph, double turned);

/// A part of the photograph in which a face is 15 to 170 px; or a part of a deserted one; or one or four portraits on
/// that. It is turned, perhaps mirrored, and degraded in proportion to its faces. Some scenes are a hard negative
/// instead, framed a little differently.
Scene draw_scene(const Photograph& photograph, const Props& props, Dice& dice);

/// Any part of a photograph, at any size and angle, and most often blurred. A photograph with people is turned so far
/// that no upright face in the scene is real, and their labels are doubtful.
Scene draw_background(const Photograph& photograph, std::uint64_t seed);

}  // namespace unshimmer::pairs
