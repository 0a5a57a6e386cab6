#include "lib/files/stamp.hpp"

#include <sys/stat.h>

namespace unshimmer::files {

std::optional<Stamp> stamp_of(const std::filesystem::path& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return {};
    const auto in_ns = [](const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; };
    return Stamp{status.st_dev, status.st_ino, status.st_size, in_ns(status.st_mtim), in_ns(status.st_ctim)};
}

}  // namespace unshimmer::files
