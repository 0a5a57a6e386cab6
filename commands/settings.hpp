#pragma once

#include <string>

#include "commands/usage_error.hpp"
#include "graph/graph.hpp"

/// What the commands do besides running a graph. In each function, `given` is all that the user gave a command, by
/// parameter name: the settings of its graph, and those that the command itself reads.
namespace unshimmer::commands {

using Names = std::vector<std::string>;

/// The options of `degrade` that are only for turbulence.
inline const Names of_air{"strength", "aperture"};
inline const Names of_filming{"sampling", "correlation", "noise", "sway",     "shrink",
                              "shake",    "pan",         "wind",  "exposure", "cn2"};
inline const Names of_path{"distance", "diameter", "wavelength", "pixel"};

/// Whether it is given, and not as false.
bool is_on(const graph::Settings& given, const std::string& name);

/// `fallback` unless it is given as text.
std::string text_of(const graph::Settings& given, const std::string& name, const std::string& fallback = "");

/// What `restore` adds to its graph's settings. Throws UsageError if an option would have no effect.
graph::Settings restoring(const graph::Settings& given);

/// What `degrade` adds to its graph's settings. Throws UsageError if an option would have no effect.
graph::Settings degrading(const graph::Settings& given);

/// A summary with the counts that `restore`, `degrade` and `run` promise, even where no node made them.
Value with_face_counts(Value summary);

}  // namespace unshimmer::commands
