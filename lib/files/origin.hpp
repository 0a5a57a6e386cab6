#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace unshimmer::files {

/// An input as it was before a run read it, so that a later run can tell which outputs are still true of it.
class Origin {
public:
    Origin() = default;

    /// Of a file, or of the files in a folder. Anything else, such as a pipe, never outdates an output.
    explicit Origin(const std::filesystem::path& input);

    /// Records the input's size and time in an extended attribute of the output, where the file system has those.
    void mark(const std::filesystem::path& output) const;

    /// Marks an output as made from only a part of its input, so that it never counts as `made`.
    static void mark_partial(const std::filesystem::path& output);

    /// Whether an output is there, and was made from the input as it is. One with no mark must be the newer of the two.
    bool made(const std::filesystem::path& output) const;

private:
    std::string mark_;
    std::int64_t changed_ns_ = 0;
};

}  // namespace unshimmer::files
