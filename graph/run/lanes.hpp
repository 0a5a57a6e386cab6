#pragma once

#include <deque>

#include "graph/run/actor.hpp"
#include "graph/run/lane.hpp"

namespace unshimmer::graph {

/// Which threads run each node of a graph. TBB's workers get only the nodes that never wait:
///
///   - a node that blocks has threads of its own;
///   - device nodes share a thread for each stream;
///   - the host nodes that they feed, however indirectly, share plain threads, as a tensor may not be ready.
class Lanes {
public:
    /// `mutex` guards every lane.
    Lanes(const std::deque<Actor>& actors, std::mutex& mutex, const RunOptions& options);

    Lane& of(std::size_t node) { return *lane_of_[node]; }

    /// How many compute at once.
    int threads() const { return threads_; }

private:
    int threads_;
    std::vector<Lane*> lane_of_;
    std::deque<Lane> lanes_;
};

}  // namespace unshimmer::graph
