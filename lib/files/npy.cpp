#include "lib/files/npy.hpp"

#include <fmt/ranges.h>

#include <bit>
#include <functional>
#include <numeric>
#include <stdexcept>

namespace unshimmer::files {

static_assert(std::endian::native == std::endian::little);

std::string to_npy(std::span<const float> values, const std::vector<std::size_t>& shape) {
    const std::string tuple = fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    if (std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies()) != values.size()) {
        throw std::invalid_argument(fmt::format("{} values do not make an array of shape {}", values.size(), tuple));
    }

    // Format 1.0: the magic, the header's length in two bytes, and a header that ends on a multiple of 64 bytes.
    std::string bytes("\x93NUMPY\x01\x00", 8);
    std::string header = fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': {}, }}", tuple);
    header.append(63 - (bytes.size() + 2 + header.size()) % 64, ' ') += '\n';
    bytes += {static_cast<char>(header.size() & 0xFF), static_cast<char>(header.size() >> 8)};
    return bytes.append(header).append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

}  // namespace unshimmer::files
