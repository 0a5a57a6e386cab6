#pragma once

#include <filesystem>
#include <memory>

#include "lib/recognise/calibration/cohort.hpp"

namespace unshimmer::recognise {

/// The text of a calibration file, as docs/decisions.md lays it out.
std::string to_json(const CohortCalibration& calibration);

/// A file of any version. Throws, with the cause, unless it is sound.
std::shared_ptr<const Calibration> read_calibration(const std::filesystem::path& path);

/// The file that comes with the program for a recogniser, if one does.
std::optional<std::filesystem::path> shipped_calibration(const Recogniser& recogniser);

}  // namespace unshimmer::recognise
