#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace unshimmer::files {

/// What to do when an output is already there.
enum class Existing { refuse, replace };

/// Whether a path is "-", which stands for standard input or output where a stream will do.
inline bool is_standard_stream(const std::filesystem::path& path) { return path.native() == "-"; }

/// Keeps standard output for `OutputFile::standard_output`. From then on, whatever else the process prints there goes
/// to standard error, and so cannot damage the stream. Throws if it is a terminal.
int reserve_standard_output();

/// Throws what `OutputFile` is sure to throw for this path, and changes nothing: call it before the work starts.
void check_output(const std::filesystem::path& path, Existing existing);

/// What an output holds.
enum class Content {
    result,  ///< a second run that wants to write it at the same time is refused
    people   ///< runs take turns at it, a new one is for its owner's eyes only, and a commit outlasts a power cut
};

/// A file that takes its name only once it is complete. Until `commit` the bytes go to a hidden file beside it,
/// which the destructor removes or, after a kill, the next attempt. No other run can write the file meanwhile.
/// A file that is replaced keeps its permissions, a symbolic link is written through, and missing folders are made.
/// Every failure throws, with the path and the cause.
class OutputFile {
public:
    OutputFile(std::filesystem::path path, Existing existing, Content content = Content::result);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    /// A stream, whose bytes are final as soon as they are written.
    static OutputFile standard_output() { return OutputFile(reserve_standard_output()); }

    const std::filesystem::path& path() const { return path_; }

    /// Where the bytes are until `commit`, for a library that must read them back by name.
    const std::filesystem::path& temporary_path() const { return temporary_; }

    void write(std::string_view bytes);

    /// Moves the writing position as `lseek` does, and returns it.
    std::int64_t seek(std::int64_t offset, int whence);

    /// Flushes the file to its disk and gives it its name.
    void commit() { commit_as(path_, existing_); }

    /// The same, under another name in the same folder.
    void commit_as(const std::filesystem::path& path, Existing existing);

private:
    explicit OutputFile(int stream);

    std::filesystem::path path_;
    std::filesystem::path temporary_;
    Existing existing_ = Existing::replace;
    Content content_ = Content::result;
    int descriptor_ = -1;
    bool committed_ = false;
};

/// Writes a whole file through an `OutputFile`.
void write_file(const std::filesystem::path& path, std::string_view bytes, Existing existing);

/// A whole file's bytes. A file larger than `limit_bytes` is refused unread.
std::string read_file(const std::filesystem::path& path, std::uintmax_t limit_bytes = std::uintmax_t{1} << 31);

/// A text file without its byte-order mark. Anything but text in single bytes or UTF-8 is refused.
std::string read_text(const std::filesystem::path& path, std::uintmax_t limit_bytes);

}  // namespace unshimmer::files
