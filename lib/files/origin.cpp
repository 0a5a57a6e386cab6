#include "lib/files/origin.hpp"

#include <fmt/format.h>
#include <sys/xattr.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "lib/files/file.hpp"
#include "lib/files/stamp.hpp"

namespace unshimmer::files {
namespace {

namespace fs = std::filesystem;

constexpr auto attribute = "user.unshimmer.origin";

}  // namespace

Origin::Origin(const fs::path& input) {
    if (is_standard_stream(input)) return;
    std::int64_t size = 0, modified_ns = 0;
    std::error_code unreachable;
    const auto add = [&](const fs::path& file) {
        const auto stamp = stamp_of(file);
        if (!stamp || !fs::is_regular_file(file, unreachable)) return;
        size += stamp->size;
        modified_ns = std::max(modified_ns, stamp->modified_ns);
        changed_ns_ = std::max(changed_ns_, stamp->changed_ns);
        mark_ = fmt::format("{} bytes at {} ns", size, modified_ns);
    };
    add(input);
    for (const fs::path& file : fs::directory_iterator(input, unreachable)) add(file);
}

void Origin::mark(const fs::path& output) const {
    if (!mark_.empty()) setxattr(output.c_str(), attribute, mark_.data(), mark_.size(), 0);
}

void Origin::mark_partial(const fs::path& output) {
    constexpr std::string_view mark = "partial";
    if (setxattr(output.c_str(), attribute, mark.data(), mark.size(), 0) == 0) return;
    fs::last_write_time(output, fs::file_time_type::clock::from_sys(std::chrono::system_clock::time_point()));
}

bool Origin::made(const fs::path& output) const {
    const auto stamp = stamp_of(output);
    if (!stamp || mark_.empty()) return stamp.has_value();
    std::array<char, 64> mark{};
    const ssize_t length = getxattr(output.c_str(), attribute, mark.data(), mark.size());
    return length < 0 ? stamp->modified_ns >= changed_ns_ : std::string_view(mark.data(), length) == mark_;
}

}  // namespace unshimmer::files
