#include "lib/face/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ranges>
#include <stdexcept>
#include <vector>

namespace unshimmer::face {

namespace {

constexpr double largest = 1e8;

/// The numbers between commas, rounded. Empty if any is not a number.
std::vector<int> numbers_in(std::string_view text) {
    std::vector<int> numbers;
    for (const auto word : std::views::split(text, ',')) {
        const std::optional<double> number = number_in({word.begin(), word.end()});
        if (!number || std::abs(*number) > largest) return {};
        numbers.push_back(int(std::lround(*number)));
    }
    return numbers;
}

}  // namespace

std::optional<double> number_in(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || end != text.end() || !std::isfinite(number)) return {};
    return number;
}

std::optional<cv::Rect> parse_rectangle(std::string_view parameter, const std::optional<std::string>& text) {
    if (!text) return {};
    const std::vector<int> numbers = numbers_in(*text);
    if (numbers.size() == 4 && numbers[2] > 0 && numbers[3] > 0)
        return {{numbers[0], numbers[1], numbers[2], numbers[3]}};
    throw std::invalid_argument(fmt::format(
        "`{}`: expected X,Y,WIDTH,HEIGHT in pixels, such as 40,20,200,150, and got `{}`", parameter, *text));
}

std::set<int> parse_tracks(std::string_view parameter, const std::optional<std::string>& text) {
    if (!text) return {};
    const std::vector<int> numbers = numbers_in(*text);
    if (!numbers.empty() && text->find('.') == std::string::npos) return {numbers.begin(), numbers.end()};
    throw std::invalid_argument(
        fmt::format("`{}`: expected track numbers, such as 1,3, and got `{}`", parameter, *text));
}

cv::Rect part_of(cv::Size frame, std::string_view parameter, const std::optional<cv::Rect>& rectangle) {
    const cv::Rect all({}, frame), part = rectangle.value_or(all) & all;
    if (!part.empty()) return part;
    throw std::invalid_argument(
        fmt::format("`{}` lies outside the frame, which is {} x {}", parameter, frame.width, frame.height));
}

}  // namespace unshimmer::face
