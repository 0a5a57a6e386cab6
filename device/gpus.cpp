#include <fmt/format.h>

#include <stdexcept>

#include "device/cuda.hpp"

namespace unshimmer::device {

Gpu require_gpu(int index) {
    const auto [found, why_none] = find_gpus();
    if (index >= 0 && index < std::ssize(found)) return found[index];
    const std::string cause = found.empty() ? why_none : fmt::format("the last GPU is cuda:{}", found.size() - 1);
    throw std::runtime_error(fmt::format("cannot use cuda:{}: {}", index, cause));
}

}  // namespace unshimmer::device
