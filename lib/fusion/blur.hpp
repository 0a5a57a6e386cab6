#pragma once

#include "lib/fusion/spectrum.hpp"
#include "lib/fusion/subject.hpp"

namespace unshimmer::fusion {

/// What explains a picture's power: a sharp subject, seen through a round blur.
/// The blur's transfer function has a knee and a long tail, as that of registered short exposures has.
struct Blur {
    Subject subject = Subject::face;
    double contrast = 0;  ///< scales the subject's power
    double knee = 1e9;    ///< the ring at which the blur sets in
    double falloff = 0;   ///< the power of the frequency by which its transfer falls from there

    double transfer(double ring) const;
    double sharp_power(double ring) const;

    /// The deviation of the Gaussian that halves the same frequency, as a share of the picture's shorter side.
    double width() const;
};

/// The blur that best explains `power`, of which `noise` is noise, in the rings below `end`.
Blur fit_blur(const Rings& power, const Rings& noise, int end, Subject subject);

}  // namespace unshimmer::fusion
