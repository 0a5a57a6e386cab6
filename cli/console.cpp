#include "cli/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstring>
#include <indicators/progress_bar.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

#include "graph/json.hpp"
#include "lib/files/text.hpp"

namespace unshimmer::cli {
namespace {

std::string printable_lines(const std::string& text) {
    std::string all;
    std::istringstream lines(text + "\n");
    for (std::string line; std::getline(lines, line);) all += files::printable(line) + "\n";
    return all;
}

std::string json_line(const Value& record) { return graph::json_text(graph::to_json(record), -1) + "\n"; }

/// A run on a camera has no end, so it must not go on with nobody to hear it.
void write_or_stop(const std::string& bytes) {
    if (std::ferror(stdout) != 0) return;
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() && std::fflush(stdout) == 0) return;
    tell(fmt::format("cannot write the result: {}", std::strerror(errno)));
    std::raise(SIGTERM);
}

}  // namespace

void tell(const std::string& message) {
    std::istringstream lines(message);
    for (std::string line; std::getline(lines, line);) std::cerr << "unshimmer: " + files::printable(line) + "\n";
}

void print_result(const Arguments& arguments, const Value& object, const std::string& text) {
    if (std::ferror(stdout) != 0) return;
    if (arguments.has("events"))
        return fmt::print("{}", json_line(Value::record({{"event", "summary"}}).with(object.fields())));
    fmt::print("{}", arguments.has("json") ? graph::to_json_text(object) + "\n" : printable_lines(text));
}

void print_event(const Value& event) { write_or_stop(json_line(event)); }

void print_now(const std::string& text) { write_or_stop(printable_lines(text)); }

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
