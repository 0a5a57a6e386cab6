#pragma once

#include <string>

#include "nodes/face/detection.hpp"

namespace unshimmer::face {

struct Verdict {
    std::string status = "ok";  ///< or "turned", or "too-small"
    std::string reason;
};

/// Whether a face can be restored or recognised. `pixel_aspect` is a pixel's width over its height.
Verdict judge(const Detection& face, double pixel_aspect, double min_eye_distance_px);

/// How much of a restored face to show, from 0 to 1. It falls as the head turns away or the detector loses faith, and
/// reaches 0 before the face is lost, so that nothing pops and no face is painted on the back of a head.
float presence(const Detection& face, double pixel_aspect);

}  // namespace unshimmer::face
