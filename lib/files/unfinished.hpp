#pragma once

#include <sys/types.h>

#include <filesystem>

/// The hidden file in which an `OutputFile` gathers its bytes. It is also the output's lock: only the process that has
/// it locked may write, rename or remove it, and the kernel frees it however that process ends.
namespace unshimmer::files {

enum class IfBusy { fail, wait };

std::filesystem::path unfinished_path(const std::filesystem::path& output);

/// Makes the file afresh, in place of any that a killed run left, and gives its locked descriptor. On failure it gives
/// -1 and sets `errno`: to EWOULDBLOCK if another run has it, and to ENOLCK if there is no lock to wait for.
int claim_unfinished(const std::filesystem::path& unfinished, mode_t mode, IfBusy if_busy);

/// Whether a path still leads to an open file.
bool has_name(int descriptor, const char* path) noexcept;

/// Removes an open file, if this is its name and it is an unfinished one that no other run holds. It is safe in a
/// signal handler.
void remove_if_unfinished(int descriptor, const char* path) noexcept;

}  // namespace unshimmer::files
