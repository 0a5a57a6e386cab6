#include "lib/files/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <stdexcept>

#include "lib/files/permissions.hpp"
#include "lib/files/unfinished.hpp"

namespace unshimmer::files {

namespace fs = std::filesystem;

namespace {

[[noreturn]] void fail(const fs::path& path, std::string_view cause) {
    throw std::runtime_error(fmt::format("{}: {}", path.string(), cause));
}

[[noreturn]] void fail_to(std::string_view verb, const fs::path& path, int error = errno) {
    fail(path, fmt::format("cannot {} it: {}", verb, std::generic_category().message(error)));
}

/// The file that a path leads to, be it there or not. `check_output` has ruled out a loop.
fs::path behind_links(fs::path path) {
    while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
    return path;
}

/// Flushes a file's name to its disk, where the file system can.
void flush_folder_of(const fs::path& file) {
    const int folder = open(fs::absolute(file).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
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

    fs::path folder = fs::absolute(behind_links(path)).parent_path();
    if (fs::is_symlink(path) && !fs::exists(folder))
        fail(path, fmt::format("is a link into {}, which is not there; mend the link or remove it", folder.string()));
    while (!fs::exists(folder)) folder = folder.parent_path();
    if (!fs::is_directory(folder)) fail(path, fmt::format("cannot write it: {} is not a folder", folder.string()));
    if (access(folder.c_str(), W_OK) != 0) fail_to("write", path);
}

OutputFile::OutputFile(fs::path path, Existing existing, Content content)
    : path_(std::move(path)), existing_(existing), content_(content) {
    check_output(path_, existing_);
    std::error_code error;
    fs::create_directories(fs::absolute(path_).parent_path(), error);
    if (error) fail_to("write", path_, error.value());

    temporary_ = unfinished_path(behind_links(path_));
    const bool starts_private = content == Content::people || fs::exists(path_);
    descriptor_ = claim_unfinished(temporary_, starts_private ? S_IRUSR | S_IWUSR : DEFFILEMODE,
                                   content == Content::people ? IfBusy::wait : IfBusy::fail);
    if (descriptor_ >= 0) {
        copy_permissions(path_, descriptor_, S_IRUSR | S_IWUSR);  // so whoever shares the file can wait for the lock
        return;
    }
    const int cause = errno;
    if (cause == EWOULDBLOCK) fail(path_, "another run is writing it");
    if (cause == ENOLCK || fs::exists(temporary_, error))
        fail(path_,
             fmt::format("another run is writing it, or was killed; if none is, delete {}", temporary_.string()));
    fail_to("write", path_, cause);
}

OutputFile::OutputFile(int stream) : path_("-"), descriptor_(fcntl(stream, F_DUPFD_CLOEXEC, 0)), committed_(true) {}

OutputFile::~OutputFile() {
    if (!committed_) remove_if_unfinished(descriptor_, temporary_.c_str());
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
    if (!has_name(descriptor_, temporary_.c_str())) fail(path, "another run has taken over the writing of it");
    const fs::path target = behind_links(path);
    copy_permissions(target, descriptor_);
    if (std::rename(temporary_.c_str(), target.c_str()) != 0) {
        if (errno != EXDEV || path == path_) fail_to("write", path);
        // One of the two names is a link to another disk.
        OutputFile copy(path, existing, content_);
        std::error_code error;
        fs::copy_file(temporary_, copy.temporary_, fs::copy_options::overwrite_existing, error);
        if (error) fail_to("write", path, error.value());
        return copy.commit();
    }
    committed_ = true;
    if (content_ == Content::people) flush_folder_of(target);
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
