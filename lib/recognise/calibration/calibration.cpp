#include "lib/recognise/calibration/calibration.hpp"

#include <fmt/format.h>

namespace unshimmer::recognise {

std::string too_blurred(const Standing& a, const Standing& b) {
    return fmt::format(
        "too little evidence: the calibration has no faces as blurred as these ({:.3f} eye distances in the probe, "
        "{:.3f} in the reference)",
        a.blur, b.blur);
}

std::string too_rare(double rate, double lowest_rate) {
    return fmt::format(
        "each comparison needs a false-match rate of {:.2g}, and the calibration reaches {:.2g}; raise --far, "
        "calibrate on more people, or give --threshold",
        rate, lowest_rate);
}

}  // namespace unshimmer::recognise
