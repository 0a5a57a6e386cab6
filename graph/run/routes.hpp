#pragma once

#include <deque>

#include "graph/run/actor.hpp"

namespace unshimmer::graph {

/// Where each node's outputs go.
struct Routes {
    struct Reader {
        std::size_t output, node, port;
    };

    explicit Routes(const std::deque<Actor>& actors);

    std::vector<std::vector<Reader>> readers;  ///< of each node
    std::size_t lookahead = 0;                 ///< the most ticks that windows add up to on any path
};

}  // namespace unshimmer::graph
