#pragma once

#include <functional>
#include <map>
#include <optional>

#include "lib/fusion/fusion.hpp"
#include "lib/fusion/tween.hpp"

namespace unshimmer::fusion {

/// The exposures round one frame of a video, in order, and seen in that frame's view.
struct Burst {
    std::vector<Exposure> exposures;
    std::vector<std::int64_t> ticks;
    std::size_t anchor = 0;
    bool generated = false;  ///< whether any of them is

    void add(std::int64_t tick, Exposure exposure, bool is_generated, bool is_anchor);
};

/// Fuses a video only at some key frames. Neighbouring frames would be fused from nearly the same burst, so those
/// between two keys can be had from them, along the flows that fusing the keys has already found.
class KeyFrames {
public:
    using BurstAt = std::function<Burst(std::int64_t tick)>;

    struct Key {
        Fused fused;  ///< only `used`, if its burst has one frame
        bool generated;
        std::vector<std::int64_t> ticks;
        std::vector<cv::Matx23d> views;
        Registration registration;
    };

    /// Keys are at most `every` ticks apart, and nearer if their bursts are short.
    KeyFrames(int every, Subject subject) : every_(every), subject_(subject) {}

    /// Nothing if this frame must be a key: because it is its turn, or because the keys round it do not show its face.
    /// Ticks must rise. It may fuse the next key, up to `every` - 1 ticks on.
    std::optional<Tween> tween(std::int64_t tick, const BurstAt& burst_at);

    /// Fuses this frame, unless that is done.
    const Key& key(std::int64_t tick, const BurstAt& burst_at);

private:
    int every_;
    Subject subject_;
    std::map<std::int64_t, Key> keys_;  ///< by tick
};

}  // namespace unshimmer::fusion
