#pragma once

#include "graph/chain.hpp"
#include "graph/lanes.hpp"

namespace unshimmer::graph {

/// Where each node's outputs go.
///
/// A node **follows** another if there is nothing to schedule between them: its one input is the other's only edge,
/// it has no window, order or list to map over, and both use the same threads. The job that ran the one then runs the
/// other, with no queue and no lock.
class Routes {
public:
    struct Reader {
        std::size_t output, node, port;
    };

    Routes(std::deque<Actor>& actors, Lanes& lanes);

    std::span<const Reader> readers(std::size_t node) const { return readers_[node]; }

    /// Of the source or a queued node.
    const Chain& followers(std::size_t node) const { return followers_[node]; }

    /// The nodes that take their ticks from a queue: all but the source and the followers.
    std::span<const std::size_t> queued() const { return queued_; }

    /// The most ticks that windows add up to on any path.
    std::size_t lookahead() const { return lookahead_; }

private:
    std::vector<std::vector<Reader>> readers_;
    std::vector<Chain> followers_;
    std::vector<std::size_t> queued_;
    std::size_t lookahead_ = 0;
};

}  // namespace unshimmer::graph
