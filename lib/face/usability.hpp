#pragma once

#include "lib/face/detection.hpp"

namespace unshimmer::face {

/// Whether a head is in profile or seen from behind. `pixel_aspect` is a pixel's width over its height.
bool is_turned_away(const Detection& face, double pixel_aspect);

/// How much of a restored face to show, from 0 to 1. It falls as the head turns away or the detector loses faith, and
/// reaches 0 before the face is lost, so that nothing pops and no face is painted on the back of a head.
float presence(const Detection& face, double pixel_aspect);

}  // namespace unshimmer::face
