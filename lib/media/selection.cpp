#include "lib/media/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <ranges>
#include <stdexcept>

#include "lib/media/picture/picture.hpp"
#include "lib/media/video/container.hpp"

namespace unshimmer::media {

namespace {

/// A whole number with nothing but spaces round it, or else -1.
std::int64_t number_in(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    text = text.substr(0, text.find_last_not_of(' ') + 1);
    std::int64_t number = -1;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? number : -1;
}

/// The numbers on each side of `separator`; without one, the only number twice.
std::pair<std::int64_t, std::int64_t> pair_in(std::string_view text, char separator) {
    const std::size_t at = text.find(separator);
    return {number_in(text.substr(0, at)), number_in(at == std::string_view::npos ? text : text.substr(at + 1))};
}

std::filesystem::path family_of(std::filesystem::path name) {
    do {
        name.replace_extension();
    } while (picture_format(name) || container_of(name));
    return name;
}

}  // namespace

FrameSet::FrameSet(std::string_view text) {
    for (const auto part : std::views::split(text, ',')) {
        const auto [first, last] = ranges_.emplace_back(pair_in({part.begin(), part.end()}, '-'));
        if (first < 0 || last < first) {
            throw std::runtime_error(fmt::format("\"{}\" is not a list of frames, such as 3,10-20", text));
        }
    }
}

bool FrameSet::contains(std::int64_t frame) const {
    return std::ranges::any_of(ranges_,
                               [&](const auto& range) { return range.first <= frame && frame <= range.second; });
}

Shard::Shard(std::string_view text) {
    std::tie(number_, count_) = pair_in(text, '/');
    if (text.find('/') == std::string_view::npos || number_ < 1 || number_ > count_) {
        throw std::runtime_error(
            fmt::format("\"{}\" is not a shard: expected I/N with I from 1 to N, such as 1/8", text));
    }
}

std::vector<std::size_t> Shard::share_of(const std::vector<ClipFiles>& clips) const {
    std::map<std::filesystem::path, std::int64_t> turns;
    std::vector<std::size_t> share;
    for (std::size_t i = 0; i < clips.size(); ++i) {
        const std::int64_t turn = turns.try_emplace(family_of(clips[i].name), std::ssize(turns)).first->second;
        if (turn % count_ == number_ - 1) share.push_back(i);
    }
    return share;
}

}  // namespace unshimmer::media
