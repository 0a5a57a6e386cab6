#pragma once

#include <chrono>
#include <memory>
#include <string>

namespace indicators {
class ProgressBar;
}

namespace unshimmer::cli {

/// Writes a message to standard error, with the program's name before each of its lines.
void tell(const std::string& message);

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
