#pragma once

#include <filesystem>
#include <string>
#include <string_view>

/// Inputs that are no files: network addresses, pipes and cameras.
namespace unshimmer::files {

/// The "rtsp" of "rtsp://camera/main", in lower case. Empty for what is no address.
std::string scheme_of(std::string_view text);

inline bool is_address(std::string_view text) { return !scheme_of(text).empty(); }

/// Whether an input can be read only once: "-", an address, a named pipe or a device.
bool is_stream(const std::filesystem::path& path);

/// A text that ends in an address, as it may be shown and stored: with `***` for its user and password, and for every
/// value that is not known to be harmless. Any other text is given back as it is.
std::string without_secrets(std::string_view text);

}  // namespace unshimmer::files
