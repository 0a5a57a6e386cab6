#pragma once

#include <span>

#include "lib/recognise/calibration/cohort.hpp"
#include "lib/recognise/gallery/gallery.hpp"

namespace unshimmer::recognise {

/// Measures the pairs among some entries and their raw faces. Entries of one name are one person, and count as another
/// day if their files differ. Of those from one file, the first is the photograph and the rest are spoiled from it.
/// People are clustered into up to `look_alike_groups`, and strangers are drawn only from a person's own, so that the
/// thresholds also hold where everybody is of one age, sex or origin. Throws if the people are too few.
CohortCalibration calibrate(std::span<const Entry> entries, int look_alike_groups);

}  // namespace unshimmer::recognise
