#pragma once

#include "lib/face/detector.hpp"
#include "lib/pairs/scene.hpp"

namespace unshimmer::pairs {

/// Hard negative mining: searches `views` backgrounds of a photograph, and gives those in which the network sees a
/// face where there is none. The results point to the photograph.
std::vector<HardNegative> mine_hard_negatives(const Photograph& photograph, const face::Scan& scan, int views,
                                              std::uint64_t seed);

}  // namespace unshimmer::pairs
