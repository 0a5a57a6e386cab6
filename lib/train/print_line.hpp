#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <string>

namespace unshimmer::train {

/// Says how a training goes, on standard error, so that a job's log has it too. On a terminal the line takes the place
/// of the progress bar, which is drawn again below it.
inline void print_line(const std::string& line) {
    fmt::print(stderr, "{}{}\n", isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "", line);
}

}  // namespace unshimmer::train
