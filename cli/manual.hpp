#pragma once

#include "cli/command.hpp"

namespace unshimmer::cli {

/// The page unshimmer(1), in roff. `summary` follows the program's name.
std::string man_page(const std::string& summary, const std::vector<Command>& commands);

/// A script with which bash completes commands and options.
std::string bash_completion(const std::vector<Command>& commands);

}  // namespace unshimmer::cli
