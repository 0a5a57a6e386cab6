#pragma once

#include <span>

#include "nodes/pairs/labels.hpp"

namespace unshimmer::pairs {

/// The columns of a cell's targets. Lengths are in strides, and places are measured from (column, row) * stride.
enum Target {
    centre_x,
    centre_y,
    log_width,
    log_height,
    first_landmark,
    face_size = first_landmark + 10,
    verdict,  ///< 1 near a sure face's centre, -1 (not judged) round any face, and 0 elsewhere
    landmarks_known,
    target_columns
};

/// What the detector should give for a square scene: a row for each cell of strides 8, 16 and 32, in that order and row
/// by row. A cell describes the nearest face, and each stride learns the faces of its own range of sizes.
cv::Mat1f cell_targets(std::span<const Label> labels, int side);

}  // namespace unshimmer::pairs
