#include "lib/files/unfinished.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string_view>

namespace unshimmer::files {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view extension = ".unfinished";

enum class Lock { held, busy, unsupported };

/// Some cluster file systems have no locks.
Lock lock(int descriptor, IfBusy if_busy) noexcept {
    if (TEMP_FAILURE_RETRY(flock(descriptor, if_busy == IfBusy::wait ? LOCK_EX : LOCK_EX | LOCK_NB)) == 0)
        return Lock::held;
    return errno == EWOULDBLOCK ? Lock::busy : Lock::unsupported;
}

/// Removes the file that another run made, unless that run finishes with it. Gives 0, or else the error.
int clear_away(const fs::path& unfinished, IfBusy if_busy) {
    const int descriptor = open(unfinished.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return errno == ENOENT ? 0 : errno;
    int error = 0;
    if (const Lock state = lock(descriptor, if_busy); state == Lock::busy) {
        error = EWOULDBLOCK;
    } else if (state == Lock::unsupported && if_busy == IfBusy::wait) {
        error = ENOLCK;
    } else if (has_name(descriptor, unfinished.c_str()) && unlink(unfinished.c_str()) != 0) {
        error = errno;
    }
    close(descriptor);
    return error;
}

}  // namespace

// A hash stands for the name, which may already be as long as a name can be.
fs::path unfinished_path(const fs::path& output) {
    return output.parent_path() / fmt::format(".{:016x}{}", fs::hash_value(output.filename()), extension);
}

int claim_unfinished(const fs::path& unfinished, mode_t mode, IfBusy if_busy) {
    while (true) {
        const int descriptor = open(unfinished.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0) {
            // Until it is locked, another run may take it for a killed run's and clear it away.
            lock(descriptor, IfBusy::wait);
            if (has_name(descriptor, unfinished.c_str())) return descriptor;
            close(descriptor);
        } else if (const int error = errno == EEXIST ? clear_away(unfinished, if_busy) : errno; error != 0) {
            errno = error;
            return -1;
        }
    }
}

bool has_name(int descriptor, const char* path) noexcept {
    struct stat opened{}, named{};
    return fstat(descriptor, &opened) == 0 && lstat(path, &named) == 0 && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}

void remove_if_unfinished(int descriptor, const char* path) noexcept {
    const bool is_for_writing = (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY;
    if (!is_for_writing || !std::string_view(path).ends_with(extension)) return;
    if (lock(descriptor, IfBusy::fail) != Lock::busy && has_name(descriptor, path)) unlink(path);
}

}  // namespace unshimmer::files
