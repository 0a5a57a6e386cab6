#include "cli/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdint>
#include <indicators/progress_bar.hpp>
#include <sstream>

#include "graph/json.hpp"
#include "lib/files/text.hpp"

namespace unshimmer::cli {

void tell(const std::string& message) {
    std::istringstream lines(message);
    for (std::string line; std::getline(lines, line);) std::cerr << "unshimmer: " + files::printable(line) + "\n";
}

void print_result(const Arguments& arguments, const Value& object, const std::string& text) {
    if (arguments.has("json")) return fmt::print("{}\n", graph::to_json_text(object));
    std::istringstream lines(text + "\n");
    for (std::string line; std::getline(lines, line);) fmt::print("{}\n", files::printable(line));
}

std::string counted(std::int64_t count, const char* noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

ProgressLine::ProgressLine() {
    namespace set = indicators::option;
    if (isatty(STDERR_FILENO) == 0) return;
    bar_ = std::make_unique<indicators::ProgressBar>(set::BarWidth{20}, set::MaxProgress{100}, set::Stream{std::cerr});
}

ProgressLine::~ProgressLine() { hide(); }

void ProgressLine::show(double fraction, const std::string& status) {
    if (!bar_) return;
    // At 100 the bar would be complete, and keep its line.
    const auto percent = static_cast<std::size_t>(std::clamp(fraction * 100, 0.0, 99.0));
    std::string text = status;
    if (fraction > 0) {
        const auto left = std::lround(seconds() * (1 - fraction) / fraction);
        text = fmt::format("{}% {}, {}:{:02} left", percent, status, left / 60, left % 60);
    }
    hide();
    bar_->set_option(indicators::option::PostfixText{text});
    bar_->set_progress(percent);
}

void ProgressLine::hide() {
    if (bar_) std::cerr << "\r\033[K";
}

}  // namespace unshimmer::cli
