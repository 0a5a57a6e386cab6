#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace unshimmer::test {

struct Outcome {
    int status = 0;  ///< the exit status, or minus the signal that killed it
    std::string out, err;
};

/// Runs the built program with these arguments, and waits for it. `meanwhile` is given its process id.
Outcome run_program(const std::vector<std::string>& arguments, const std::function<void(int)>& meanwhile = {});

/// The same for any program, whose path is the first word.
Outcome run_command(std::vector<std::string> words, const std::function<void(int)>& meanwhile = {});

}  // namespace unshimmer::test
