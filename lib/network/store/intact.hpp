#pragma once

#include <filesystem>

namespace unshimmer::network {

/// Throws if a model's file lacks the hash that FILE.sha256 gives it. Every shipped model has such a file.
void check_intact(const std::filesystem::path& model);

}  // namespace unshimmer::network
