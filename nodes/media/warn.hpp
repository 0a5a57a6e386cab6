#pragma once

#include <functional>
#include <string>

namespace unshimmer::media {

/// Hears of something that the user should know, and that does not stop the work.
using Warn = std::function<void(const std::string&)>;

}  // namespace unshimmer::media
