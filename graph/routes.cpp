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

Routes::Routes(std::deque<Actor>& actors, Lanes& lanes) : readers_(actors.size()), followers_(actors.size()) {
    std::vector<std::size_t> lookahead(actors.size());  // on the way to each node
    for (std::size_t node = 0; node < actors.size(); ++node) {
        const auto& inputs = actors[node].node().inputs;
        for (std::size_t port = 0; port < inputs.size(); ++port) {
            if (!inputs[port]) continue;
            readers_[inputs[port]->node].push_back({inputs[port]->port, node, port});
            lookahead[node] = std::max(lookahead[node], lookahead[inputs[port]->node]);
        }
        lookahead[node] += actors[node].window().future;
    }
    lookahead_ = std::ranges::max(lookahead);

    std::vector<bool> follows(actors.size());
    for (std::size_t head = 0; head < actors.size(); ++head) {
        if (follows[head]) continue;
        if (!actors[head].type().is_source()) queued_.push_back(head);
        for (std::size_t last = head; readers_[last].size() == 1;) {
            const auto [output, node, port] = readers_[last].front();
            if (!can_follow(actors[node]) || &lanes.of(node) != &lanes.of(head)) break;
            followers_[head].add(actors[node], node, output, port);
            follows[last = node] = true;
        }
    }
}

}  // namespace unshimmer::graph
