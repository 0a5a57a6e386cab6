#pragma once

#include <optional>
#include <string>

#include "nodes/recognise/calibration.hpp"
#include "nodes/recognise/metric.hpp"
#include "nodes/recognise/signature.hpp"

/// What comes with the program for its own recogniser.
namespace unshimmer::recognise {

/// Its fingerprint is the SHA-256 of dlib's own file, so galleries outlast any change in how that is converted.
Recogniser shipped_recogniser();

/// The fitted metric for the shipped recogniser, and the plain cosine for any other.
Metric metric_for(const Recogniser& recogniser);

std::optional<Calibration> shipped_calibration(const Recogniser& recogniser, const std::string& method);

}  // namespace unshimmer::recognise
