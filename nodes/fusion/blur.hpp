#pragma once

#include "nodes/fusion/spectrum.hpp"

namespace unshimmer::fusion {

/// What explains a picture's power: a sharp scene, whose power falls as faces' and landscapes' does, seen through a
/// round blur. The blur's transfer function has a knee and a long tail, as that of registered short exposures has.
struct Blur {
    double contrast = 0;  ///< scales the scene's power
    double knee = 1e9;    ///< the ring at which the blur sets in
    double falloff = 0;   ///< the power of the frequency by which its transfer falls from there

    double transfer(double ring) const;
    double scene_power(double ring) const;
};

/// The blur that best explains `power`, of which `noise` is noise, in the rings below `end`.
Blur fit_blur(const Rings& power, const Rings& noise, int end);

}  // namespace unshimmer::fusion
