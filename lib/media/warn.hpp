#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace unshimmer::media {

/// Hears of something that the user should know, and that does not stop the work.
using Warn = std::function<void(const std::string&)>;

/// Stops the work on a file, with "PATH: CAUSE".
[[noreturn]] inline void fail(const std::filesystem::path& path, std::string_view cause) {
    throw std::runtime_error(path.string().append(": ").append(cause));
}

}  // namespace unshimmer::media
