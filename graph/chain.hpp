#pragma once

#include <algorithm>

#include "graph/actor.hpp"

namespace unshimmer::graph {

/// The nodes that follow one node, each on the last: see Routes. Any thread may run it.
class Chain {
public:
    /// Adds the node whose input `port` reads the last one's `output`.
    void add(Actor& actor, std::size_t node, std::size_t output, std::size_t port) {
        const plugins::NodeType& type = actor.type();
        links_.push_back({actor, node, output, port, type.inputs.size(), type.outputs.size()});
        most_ports_ = std::max({most_ports_, type.inputs.size(), type.outputs.size()});
    }

    bool empty() const { return links_.empty(); }

    /// Takes a tick's `outputs` through the chain for as long as it `goes_on`. Each node puts its own in their place,
    /// and its number in `node`, so that a caller knows which one threw. `seeds` has every node's.
    void run(Journal::Page& clip, std::int64_t tick, std::span<const std::uint64_t> seeds, std::size_t& node,
             std::vector<Value>& outputs, const auto& goes_on) const {
        // The inputs lie after the outputs, so that a tick needs one allocation.
        std::size_t given = outputs.size();
        const std::size_t room = std::max(given, most_ports_);
        outputs.resize(room + most_ports_);
        const std::span<Value> values = outputs, inputs = values.subspan(room);

        Actor::Turn turn(links_.front().actor, clip, tick);
        for (const Link& link : links_) {
            if (!goes_on()) return;
            node = link.node;
            Value& input = inputs[link.port] = std::move(values[link.output]);
            if (given > 1) std::ranges::fill(values.first(given), Value());
            given = link.outputs;
            const Actor::Request request{
                .inputs = inputs.first(link.inputs), .outputs = values.first(given), .last_read = &input};
            if (!plugins::is_skipped(link.actor.type(), request.inputs))
                link.actor.process(turn, seeds[link.node], nullptr, request);
            input = {};
        }
    }

private:
    struct Link {
        Actor& actor;
        std::size_t node, output, port;
        std::size_t inputs, outputs;  ///< how many ports it has
    };

    std::vector<Link> links_;
    std::size_t most_ports_ = 0;
};

}  // namespace unshimmer::graph
