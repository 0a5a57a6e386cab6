#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "lib/network/store/catalogue.hpp"

namespace unshimmer::network {

/// Told the bytes so far and the total, which is 0 until it is known. Returning false stops the fetch.
using FetchProgress = std::function<bool(std::int64_t bytes, std::int64_t total_bytes)>;

/// Downloads a model to `destination`, replacing what is there only once the whole download has the model's SHA-256.
/// `source` is an HTTP or HTTPS address, or a file that was downloaded elsewhere. A failure throws, and leaves no file.
void fetch(const Model& model, const std::string& source, const std::filesystem::path& destination,
           const FetchProgress& progress);

}  // namespace unshimmer::network
