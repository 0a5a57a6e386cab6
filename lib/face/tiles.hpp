#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

namespace unshimmer::face {

/// The smallest shape that the detector's network is given. A network compiles anew for each shape, so pictures of
/// every size are cut into tiles of this and a few others.
inline const cv::Size small_tile(256, 128);

struct Tile {
    cv::Rect area;    ///< what the network sees, which may reach past the picture
    cv::Rect2f core;  ///< where the centres of its own faces lie; each point of the picture is in one tile's core
};

/// Overlapping tiles that cover a picture, of whichever shape costs least.
std::vector<Tile> tiles_of(cv::Size picture);

/// Whether searching all of a picture costs about as little as searching round one face.
bool is_quick_to_search(cv::Size picture);

}  // namespace unshimmer::face
