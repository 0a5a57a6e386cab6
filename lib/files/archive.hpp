#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace unshimmer::files {

/// The `wanted` files in a zip or a tar archive, by their paths in it. Anything else has none.
std::map<std::string, std::string> unpack(std::string_view archive,
                                          const std::function<bool(const std::string& path)>& wanted);

}  // namespace unshimmer::files
