#include "graph/run/routes.hpp"

#include <algorithm>

namespace unshimmer::graph {

Routes::Routes(const std::deque<Actor>& actors) : readers(actors.size()) {
    std::vector<std::size_t> ahead(actors.size());  // on the way to each node
    for (std::size_t node = 0; node < actors.size(); ++node) {
        const auto& inputs = actors[node].node().inputs;
        for (std::size_t port = 0; port < inputs.size(); ++port) {
            if (!inputs[port]) continue;
            readers[inputs[port]->node].push_back({inputs[port]->port, node, port});
            ahead[node] = std::max(ahead[node], ahead[inputs[port]->node]);
        }
        ahead[node] += actors[node].window().future;
    }
    lookahead = std::ranges::max(ahead);
}

}  // namespace unshimmer::graph
