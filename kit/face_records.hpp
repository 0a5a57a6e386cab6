#pragma once

#include <map>
#include <unshimmer/call.hpp>
#include <unshimmer/opencv.hpp>
#include <vector>

#include "lib/face/detection.hpp"

/// Detections as the records that travel between nodes.
namespace unshimmer::face {

/// The status of a track's face in a frame that its table leaves out.
inline constexpr auto absent_status = "absent";

/// The status of a face that `fuse` leaves for `tween` to make from its key frames.
inline constexpr auto between_status = "between";

double pixel_aspect_of(const Frame& frame);

/// A frame's number in its file.
std::int64_t index_of(const Frame& frame, std::int64_t tick);

Detection detection_of(const Face& face);
std::vector<Detection> detections_of(const Value& faces);

/// A face's `box`, `landmarks`, `score`, `status`, `reason` and `opacity`. The last is multiplied by `fade`.
Face record_of(const Detection& face, double pixel_aspect, float fade = 1);
Value records_of(const std::vector<Detection>& faces, double pixel_aspect);

/// The face that stands for all of an area, as if that were a crop on the FFHQ template.
Face whole_face(const cv::Rect& area);

bool is_whole(const Face& face);

/// Whether a frame's faces are just that one.
bool holds_whole_face(const Value& faces);

/// Gives one clip's faces `track`, `last`, `frame`, `time` and `side`, and counts the tracks. `side` is the size of
/// crop that suits a face, and changes along a track only when it must. A live frame's faces are `live` too.
class TrackLabels {
public:
    Face labelled(const Face& face, int track, bool last, const Frame& frame, Call& call);

private:
    std::map<int, int> sides_;  ///< of the open tracks
};

}  // namespace unshimmer::face
