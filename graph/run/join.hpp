#pragma once

#include <cstdint>
#include <deque>
#include <unshimmer/plugin.hpp>

namespace unshimmer::graph {

/// Joins one node's inputs for one clip. They arrive in any order, and leave in the order of their ticks, each tick
/// with its window.
class Join {
public:
    struct Parcel {
        std::int64_t tick = 0;
        Window reach;               ///< the part of the window that lies in the clip
        std::vector<Value> inputs;  ///< for each tick of that, a value for each port
    };

    /// `connected` of the ports get a value, perhaps nothing, on every tick.
    Join(std::size_t ports, std::size_t connected, Window window)
        : ports_(ports), connected_(connected), window_(window) {}

    void add_tick() { slots_.push_back({std::vector<Value>(ports_), connected_}); }
    void deliver(std::int64_t tick, std::size_t port, const Value& value);

    /// The next tick, if its whole window is here. Once the clip has `ended`, the window stops at its last tick.
    std::optional<Parcel> take(bool ended);

private:
    struct Slot {
        std::vector<Value> values;
        std::size_t missing;
    };

    Slot& slot(std::int64_t tick) { return slots_[static_cast<std::size_t>(tick - first_)]; }

    std::size_t ports_, connected_;
    Window window_;
    std::deque<Slot> slots_;
    std::int64_t first_ = 0;   ///< the tick of the first slot
    std::int64_t joined_ = 0;  ///< every tick before this has all of its inputs
    std::int64_t next_ = 0;
};

}  // namespace unshimmer::graph
