#pragma once

#include <mutex>

#include "graph/journal.hpp"
#include "plugins/node.hpp"

namespace unshimmer::graph {

/// A node of a graph during a run: its instances, and the calls to them. The caller keeps to the node's concurrency.
/// A call that fails throws.
class Actor {
public:
    using Page = Journal::Page;

    /// A call to `process`.
    struct Request {
        std::int64_t tick = 0;
        std::int64_t item = -1;
        Window reach;  ///< the part of its window that lies in the clip
        std::span<const Value> inputs;
        std::span<Value> outputs;
    };

    /// Creates the node's first instance.
    Actor(const GraphNode& node, std::uint64_t run_seed, Journal& journal, Page& run_page);

    const GraphNode& node() const { return node_; }
    const plugins::NodeType& type() const { return *node_.type; }
    Window window() const { return first_->window(); }

    std::vector<Value> clips();
    std::vector<bool> plan(const Value& clips);
    void* open(Page& clip);
    bool process(Page& clip, void* state, const Request& request);
    void close(Page& clip, void* state, Ending ending);
    Value finish(Ending ending);

private:
    std::uint64_t seed_for(const Page& clip) const;
    std::unique_ptr<plugins::Node> create();

    /// Runs `use` with an instance that no other call has.
    bool with_replica(const std::function<bool(const plugins::Node&)>& use);

    const GraphNode& node_;
    std::uint64_t seed_;
    Journal& journal_;
    Page& run_page_;
    Journal::Pen run_pen_;
    std::unique_ptr<plugins::Node> first_;

    std::mutex mutex_;
    std::vector<std::unique_ptr<plugins::Node>> replicas_;
    std::vector<const plugins::Node*> idle_;
};

}  // namespace unshimmer::graph
