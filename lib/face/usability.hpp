#pragma once

#include "lib/face/detection.hpp"

namespace unshimmer::face {

/// How far the nose is from between the eyes, over the distance from eyes to mouth: 0 from the front, about 0.25 in a
/// three-quarter view, and 0.5 or more in profile.
float turn_of(const imaging::Landmarks& points);

/// Whether a head is in profile or seen from behind. `pixel_aspect` is a pixel's width over its height.
bool is_turned_away(const Detection& face, double pixel_aspect);

/// How much of a restored face to show, from 0 to 1. It falls as the head turns away or the detector loses faith, and
/// reaches 0 before the face is lost, so that nothing pops and no face is painted on the back of a head.
float presence(const Detection& face, double pixel_aspect);

}  // namespace unshimmer::face
