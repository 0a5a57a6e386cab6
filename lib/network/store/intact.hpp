#pragma once

#include <filesystem>

namespace unshimmer::network {

/// Throws if a shipped model lacks the hash that the build put beside it, in FILE.sha256. Other files pass.
void check_intact(const std::filesystem::path& model);

}  // namespace unshimmer::network
