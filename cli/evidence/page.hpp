#pragma once

#include "cli/evidence/exhibits.hpp"
#include "graph/json.hpp"

namespace unshimmer::cli {

/// One HTML page, which needs no other file, for a reader who was not there. `runs` are a command's records, of which
/// the last gave the exhibits.
std::string page_of(const std::vector<graph::Json>& runs, const Exhibits& exhibits);

}  // namespace unshimmer::cli
