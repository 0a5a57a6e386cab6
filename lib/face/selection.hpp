#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <set>
#include <string>
#include <string_view>

/// What a user types to choose faces. Each function throws, naming the `parameter`, if the text is not of its form.
namespace unshimmer::face {

/// The whole of `text` as a finite number, if it is one.
std::optional<double> number_in(std::string_view text);

/// From "X,Y,WIDTH,HEIGHT", in pixels of the upright frame.
std::optional<cv::Rect> parse_rectangle(std::string_view parameter, const std::optional<std::string>& text);

/// From "1,3". Empty for no text.
std::set<int> parse_tracks(std::string_view parameter, const std::optional<std::string>& text);

/// The part of a rectangle that is in a frame, or all of the frame for none. Throws if they do not meet.
cv::Rect part_of(cv::Size frame, std::string_view parameter, const std::optional<cv::Rect>& rectangle);

}  // namespace unshimmer::face
