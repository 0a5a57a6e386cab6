#pragma once

#include "graph/run/run.hpp"

namespace unshimmer::cli {

/// One HTML page, which needs no other file, of the stills that a run noted and what was decided about them.
std::string page_of(const graph::RunResult& result, const std::vector<std::string>& command);

}  // namespace unshimmer::cli
