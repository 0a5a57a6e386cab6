#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace unshimmer::media {

/// The most pixels in a picture or a frame. The largest cameras give 200 million, and libav stops at 268.
constexpr std::int64_t most_pixels = 250'000'000;

/// Throws if `name` is, or claims to be, larger than that.
inline void check_size(const std::string& name, std::int64_t width, std::int64_t height) {
    if (static_cast<double>(width) * static_cast<double>(height) <= most_pixels) return;
    throw std::runtime_error(fmt::format("{}: {}x{} is over the limit of {} megapixels; crop it or shrink it", name,
                                         width, height, most_pixels / 1'000'000));
}

}  // namespace unshimmer::media
