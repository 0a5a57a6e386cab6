#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <unshimmer/value.hpp>

#include "cli/command.hpp"

namespace indicators {
class ProgressBar;
}

namespace unshimmer::cli {

/// Writes a message to standard error, with the program's name before each of its lines.
void tell(const std::string& message);

/// Writes a command's result to standard output: `object` with --json or as the last of the --events, and otherwise
/// `text`. Like `tell`, it lets no control character through but the newline, so pass names that must stay on one line
/// through `files::printable`.
void print_result(const Arguments& arguments, const Value& object, const std::string& text);

/// Writes an event to standard output at once, as a line of JSON. If it cannot, the program stops as on SIGTERM.
void print_event(const Value& event);

/// The same for lines of text, as `print_result` writes them.
void print_now(const std::string& text);

/// As in "1 file" and "2 files".
std::string counted(std::int64_t count, const char* noun);

/// A progress bar on standard error, if that is a terminal. It leaves nothing behind.
class ProgressLine {
public:
    ProgressLine();
    ~ProgressLine();

    /// `fraction` is negative while the job's size is unknown. `status` follows the bar, and then the time left.
    void show(double fraction, const std::string& status);

    /// Makes room for a message. The next `show` brings the bar back.
    void hide();

    double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

private:
    std::unique_ptr<indicators::ProgressBar> bar_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace unshimmer::cli
