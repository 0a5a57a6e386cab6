#pragma once

#include <span>

#include "lib/pairs/labels.hpp"
#include "lib/train/detector_targets.hpp"

namespace unshimmer::pairs {

/// What the detector should give for a square scene: a row for each cell of strides 8, 16 and 32, in that order and row
/// by row. The columns are `train::target`'s. A cell describes the nearest face: it is taught that face near its
/// centre, and is not judged round that. Each stride learns the faces of its own range of sizes.
cv::Mat1f cell_targets(std::span<const Label> labels, int side);

}  // namespace unshimmer::pairs
