#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace unshimmer::network {

/// The GPU's number in "cuda:N", or 0 for "cuda". Nothing for any other name.
inline std::optional<int> gpu_named(std::string_view name) {
    constexpr std::string_view prefix = "cuda:";
    if (name == "cuda") return 0;
    if (!name.starts_with(prefix)) return {};
    name.remove_prefix(prefix.size());
    int index = -1;
    std::from_chars(name.data(), name.data() + name.size(), index);
    return index >= 0 && name == std::to_string(index) ? std::optional(index) : std::nullopt;
}

}  // namespace unshimmer::network
