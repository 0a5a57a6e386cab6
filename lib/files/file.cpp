#include "lib/files/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <stdexcept>

namespace unshimmer::files {

namespace fs = std::filesystem;

namespace {

[[noreturn]] void fail(const fs::path& path, std::string_view cause) {
    throw std::runtime_error(fmt::format("{}: {}", path.string(), cause));
}

[[noreturn]] void fail_to(std::string_view verb, const fs::path& path, int error = errno) {
    fail(path, fmt::format("cannot {} it: {}", verb, std::generic_category().message(error)));
}

/// A hash stands for the name, which may already be as long as a name can be.
fs::path temporary_beside(const fs::path& path) {
    return path.parent_path() / fmt::format(".{:016x}.unfinished", fs::hash_value(path.filename()));
}

}  // namespace

int reserve_standard_output() {
    static const int reserved = [] {
        if (isatty(STDOUT_FILENO) != 0) fail("-", "standard output is a terminal; pipe it into another program");
        const int descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        if (descriptor < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) fail_to("write", "-");
        return descriptor;
    }();
    return reserved;
}

void check_output(const fs::path& path, Existing existing) {
    if (path.empty()) throw std::runtime_error("the output's name is empty");
    if (is_standard_stream(path)) fail(path, "only video goes to standard output; name a file");
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (!fs::status_known(status)) fail_to("write", path, error.value());
    if (fs::is_directory(status) || !path.has_filename()) fail(path, "is a folder, and a file's name is needed");
    if (fs::exists(status) && !fs::is_regular_file(status)) fail(path, "is a device or a pipe; name an ordinary file");
    if (fs::exists(status) && existing == Existing::refuse) fail(path, "already exists; --overwrite replaces it");

    fs::path folder = fs::absolute(path).parent_path();
    while (!fs::exists(folder)) folder = folder.parent_path();
    if (!fs::is_directory(folder)) fail(path, fmt::format("cannot write it: {} is not a folder", folder.string()));
    if (access(folder.c_str(), W_OK) != 0) fail_to("write", path);
}

OutputFile::OutputFile(fs::path path, Existing existing)
    : path_(std::move(path)), temporary_(temporary_beside(path_)), existing_(existing) {
    check_output(path_, existing_);
    std::error_code error;
    fs::create_directories(fs::absolute(path_).parent_path(), error);
    if (error) fail_to("write", path_, error.value());

    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (descriptor_ < 0) fail_to("write", path_);
    // Some cluster file systems have no locks, so only a lock that is held counts.
    const bool busy = flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (busy || ftruncate(descriptor_, 0) != 0) {
        const int cause = errno;
        close(descriptor_);
        if (busy) fail(path_, "another run is writing it");
        fail_to("write", path_, cause);
    }
}

OutputFile::OutputFile(int stream) : path_("-"), descriptor_(fcntl(stream, F_DUPFD_CLOEXEC, 0)), committed_(true) {}

OutputFile::~OutputFile() {
    if (!committed_) unlink(temporary_.c_str());
    close(descriptor_);  // it has nothing left to report once `fdatasync` has passed
}

void OutputFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(written);
        } else if (errno != EINTR) {
            fail_to("write", path_);
        }
    }
}

std::int64_t OutputFile::seek(std::int64_t offset, int whence) {
    const off_t position = lseek(descriptor_, offset, whence);
    if (position < 0) fail_to("write", path_);
    return position;
}

void OutputFile::commit_as(const fs::path& path, Existing existing) {
    if (committed_) return;
    if (fdatasync(descriptor_) != 0) fail_to("write", path);
    check_output(path, existing);
    if (std::rename(temporary_.c_str(), path.c_str()) != 0) fail_to("write", path);
    committed_ = true;
    flock(descriptor_, LOCK_UN);
}

void write_file(const fs::path& path, std::string_view bytes, Existing existing) {
    OutputFile file(path, existing);
    file.write(bytes);
    file.commit();
}

std::string read_file(const fs::path& path, std::uintmax_t limit_bytes) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
    if (!file) fail_to("read", path);
    const auto check_size = [&](std::uintmax_t size) {
        if (size > limit_bytes) fail(path, fmt::format("is larger than the limit of {} bytes", limit_bytes));
    };

    std::string bytes;
    if (fs::is_regular_file(path)) {
        check_size(fs::file_size(path));
        bytes.reserve(fs::file_size(path));
    }
    std::array<char, 65536> block;
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
        check_size(bytes.size() + count);  // a pipe has no size to check beforehand
        bytes.append(block.data(), count);
    }
    if (std::ferror(file.get())) fail_to("read", path);
    return bytes;
}

std::string read_text(const fs::path& path, std::uintmax_t limit_bytes) {
    std::string text = read_file(path, limit_bytes);
    if (text.find('\0') != std::string::npos) fail(path, "is UTF-16 or not text at all; save it in UTF-8");
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    return text;
}

}  // namespace unshimmer::files
