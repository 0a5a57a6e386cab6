#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "lib/media/inputs.hpp"

/// Parts of an input, as users write them. Each constructor throws, with an example, for text that it cannot read.
namespace unshimmer::media {

/// Frame numbers and inclusive ranges, such as "3,10-20".
class FrameSet {
public:
    explicit FrameSet(std::string_view text = "");

    bool contains(std::int64_t frame) const;

private:
    std::vector<std::pair<std::int64_t, std::int64_t>> ranges_;
};

/// One of several equal shares of a list of clips, such as "2/8", counted from 1.
class Shard {
public:
    explicit Shard(std::string_view text = "1/1");

    /// The places in `clips` of its own. They are dealt in turn, except that names which differ only by their
    /// extensions stay together: their outputs' names depend on each other.
    std::vector<std::size_t> share_of(const std::vector<ClipFiles>& clips) const;

private:
    std::int64_t number_ = 1, count_ = 1;
};

}  // namespace unshimmer::media
