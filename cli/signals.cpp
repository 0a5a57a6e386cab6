// All that a handler reaches keeps to system calls: the code that it interrupted may hold the allocator's lock.

#include "cli/signals.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <chrono>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include "cli/command.hpp"
#include "lib/files/unfinished.hpp"

namespace unshimmer::cli {
namespace {

constexpr unsigned patience_s = 10, patience_when_insisting_s = 1;

/// `timeout` and shells send one signal twice: to the program, and to its group.
constexpr std::chrono::milliseconds echo_time{200};

std::atomic<int> orderly_stops = 0;
std::atomic<bool> stop_requested = false, stop_insisted = false;
std::atomic<std::chrono::steady_clock::time_point> first_request;
std::array<std::atomic<const char*>, 16> temporary_folders;

/// Calls `visit(folder, name)` for each entry of the folder `path`, which starts from the open folder `parent`.
void for_each_entry(int parent, const char* path, void (*visit)(int, const char*)) {
    const int folder = openat(parent, path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0) return;
    alignas(dirent64) std::array<char, 4096> block;
    for (long size = 0; (size = syscall(SYS_getdents64, folder, block.data(), block.size())) > 0;) {
        for (long at = 0; at < size;) {
            const auto* entry = reinterpret_cast<const dirent64*>(&block[at]);
            const std::string_view name = static_cast<const char*>(entry->d_name);
            if (name != "." && name != "..") visit(folder, entry->d_name);
            at += entry->d_reclen;
        }
    }
    close(folder);
}

void remove_tree(int parent, const char* path) {
    if (unlinkat(parent, path, 0) == 0) return;
    for_each_entry(parent, path, remove_tree);
    unlinkat(parent, path, AT_REMOVEDIR);
}

void remove_temporaries() {
    // Each plugin has its own copy of lib/files, so only the kernel knows all of the open outputs.
    for_each_entry(AT_FDCWD, "/proc/self/fd", [](int folder, const char* link) {
        const std::string_view number = link;
        int descriptor = -1;
        std::from_chars(number.begin(), number.end(), descriptor);
        std::array<char, PATH_MAX + 1> path{};
        if (readlinkat(folder, link, path.data(), PATH_MAX) > 0) files::remove_if_unfinished(descriptor, path.data());
    });
    for (const char* folder : temporary_folders) {
        if (folder != nullptr) remove_tree(AT_FDCWD, folder);
    }
}

void end_now(int /*signal*/) {
    remove_temporaries();
    std::_Exit(interrupted);
}

void stop(int signal) {
    const auto now = std::chrono::steady_clock::now();
    std::chrono::steady_clock::time_point first;
    const bool is_first = first_request.compare_exchange_strong(first, now);
    if (!is_first && now - first < echo_time) return;
    if (orderly_stops == 0) end_now(signal);
    if (!(is_first ? stop_requested : stop_insisted).exchange(true))
        alarm(is_first ? patience_s : patience_when_insisting_s);
}

/// A reader that has gone ends the program as it ends any other. The signal arrives once this returns.
void end_by_default(int signal) {
    remove_temporaries();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void handle(int signal, void (*handler)(int)) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    sigfillset(&action.sa_mask);
    sigaction(signal, &action, nullptr);
}

bool is_ignored(int signal) {
    struct sigaction action{};
    return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

std::atomic<const char*>& place_for(const char* path) {
    for (std::atomic<const char*>& place : temporary_folders) {
        if (const char* vacant = nullptr; place.compare_exchange_strong(vacant, path)) return place;
    }
    throw std::length_error("there are too many temporary folders at once");
}

}  // namespace

void handle_signals() {
    handle(SIGALRM, end_now);
    handle(SIGINT, stop);
    handle(SIGTERM, stop);
    if (!is_ignored(SIGHUP)) handle(SIGHUP, stop);  // `nohup` ignores it
    if (!is_ignored(SIGPIPE)) handle(SIGPIPE, end_by_default);
}

OrderlyStop::OrderlyStop() { ++orderly_stops; }

OrderlyStop::~OrderlyStop() {
    if (--orderly_stops == 0 && !stop_insisted) alarm(0);  // hashing a report's inputs may take longer
}

const std::atomic<bool>& OrderlyStop::requested() const { return stop_requested; }
const std::atomic<bool>& OrderlyStop::insisted() const { return stop_insisted; }

RemovedOnSignal::RemovedOnSignal(const char* path) : place_(place_for(path)) {}
RemovedOnSignal::~RemovedOnSignal() { place_ = nullptr; }

}  // namespace unshimmer::cli
