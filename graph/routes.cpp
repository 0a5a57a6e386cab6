#include "graph/routes.hpp"

#include <algorithm>

namespace unshimmer::graph {
namespace {

bool can_follow(const Actor& actor) {
    const auto [past, future] = actor.window();
    return actor.connected_inputs() == 1 && past == 0 && future == 0 && !actor.type().is_ordered() &&
           !actor.type().mapped_input;
}

}  // namespace

Routes::Routes(const std::deque<Actor>& actors, Lanes& lanes) : readers_(actors.size()), followers_(actors.size()) {
    std::vector<std::size_t> lookahead(actors.size());  // on the way to each node
    for (std::size_t node = 0; node < actors.size(); ++node) {
        const auto& inputs = actors[node].node().inputs;
        for (std::size_t port = 0; port < inputs.size(); ++port) {
            if (!inputs[port]) continue;
            readers_[inputs[port]->node].push_back({inputs[port]->port, node, port});
            lookahead[node] = std::max(lookahead[node], lookahead[inputs[port]->node]);
        }
        lookahead[node] += actors[node].window().future;
        most_ports_ = std::max({most_ports_, inputs.size(), actors[node].type().outputs.size()});
    }
    lookahead_ = std::ranges::max(lookahead);

    std::vector<bool> follows(actors.size());
    for (std::size_t node = 0; node < actors.size(); ++node) {
        if (!follows[node] && !actors[node].type().is_source()) queued_.push_back(node);
        if (readers_[node].size() != 1) continue;
        const Reader& reader = readers_[node].front();
        if (!can_follow(actors[reader.node]) || &lanes.of(reader.node) != &lanes.of(node)) continue;
        followers_[node] = &reader;
        follows[reader.node] = true;
    }
}

}  // namespace unshimmer::graph
