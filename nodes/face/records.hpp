#pragma once

#include <unshimmer/opencv.hpp>
#include <vector>

#include "nodes/face/detection.hpp"

/// Detections as the records that travel between nodes.
namespace unshimmer::face {

double pixel_aspect_of(const Frame& frame);

Detection detection_of(const Face& face);
std::vector<Detection> detections_of(const Value& faces);

/// A face's `box`, `landmarks`, `score`, `status`, `reason` and `opacity`. The last is multiplied by `fade`.
Face record_of(const Detection& face, double pixel_aspect, float fade = 1);
Value records_of(const std::vector<Detection>& faces, double pixel_aspect);

/// The face that stands for all of a frame, as if that were a crop on the FFHQ template.
Face whole_face(cv::Size frame);

bool is_whole(const Face& face);

/// Whether a frame's faces are just that one.
bool holds_whole_face(const Value& faces);

bool is_usable(const Face& face);

}  // namespace unshimmer::face
