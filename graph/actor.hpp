#pragma once

#include <mutex>

#include "device/streams.hpp"
#include "graph/journal.hpp"
#include "plugins/node.hpp"

namespace unshimmer::graph {

/// A node of a graph during a run: its instances, and the calls to them. The caller keeps to the node's concurrency.
/// A call that fails throws.
class Actor {
public:
    using Page = Journal::Page;

    /// What the calls to `process` on one tick of a clip share. One thread may take it from node to node.
    class Turn {
    public:
        Turn(const Actor& first, Page& clip, std::int64_t tick);
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;

    private:
        friend Actor;

        Page& clip_;
        Journal::Pen pen_;
        us_call call_;
    };

    /// What one such call has to itself.
    struct Request {
        std::int64_t item = -1;
        Window reach;  ///< the part of its window that lies in the clip
        std::span<const Value> inputs;
        std::span<Value> outputs;
        Value* last_read = nullptr;  ///< one of `inputs` that the call may empty
    };

    /// Creates the node's first instance. `streams` is null in a run on the host.
    Actor(const Graph& graph, const GraphNode& node, const RunOptions& options, device::Streams* streams,
          Journal& journal, Page& run_page);

    const GraphNode& node() const { return node_; }
    const plugins::NodeType& type() const { return *node_.type; }
    Window window() const { return first_->window(); }
    const plugins::Wishes& wishes() const { return first_->wishes(); }
    std::size_t connected_inputs() const;
    std::uint64_t seed_for(const Page& clip) const;

    std::vector<Value> clips();
    std::vector<bool> plan(const Value& clips);
    void* open(Page& clip);
    bool process(Turn& turn, std::uint64_t seed, void* state, const Request& request) {
        turn.pen_.hand_to(node_.name);
        us_call& call = turn.call_;
        call.info.seed = seed;
        call.info.item = request.item;
        call.set_inputs(request.inputs, input_ports_, request.reach);
        call.outputs = request.outputs;
        call.last_read = request.last_read;
        return needs_loans_ ? process_with_loans(turn.clip_, state, call) : first_->process(state, call);
    }
    void close(Page& clip, void* state, Ending ending);
    Value finish(Ending ending);

private:
    us_call make_call(Journal::Pen& pen, const Value& clip, std::uint64_t seed) const;
    us_call make_call(Journal::Pen& pen, const Page& clip) const;
    std::unique_ptr<plugins::Node> create();

    /// Runs `process` with a stopwatch, a replica and a stream: each if it needs one.
    bool process_with_loans(Page& clip, void* state, us_call& call);

    /// Runs a hook with a stream lent to its call.
    void with_stream(const plugins::Node& instance, const Page& clip, us_call& call, const std::function<void()>& hook);

    /// The end of the work that was last queued with the state that this instance has for this clip.
    device::Fence& last_work(const plugins::Node& instance, const Page& clip);

    /// Runs `use` with an instance that no other call has.
    bool with_replica(const std::function<bool(const plugins::Node&)>& use);

    const Graph& graph_;
    const GraphNode& node_;
    const RunOptions& options_;
    device::Streams* streams_;
    std::uint64_t seed_;
    Journal& journal_;
    Page& run_page_;
    Journal::Pen run_pen_;
    std::unique_ptr<plugins::Node> first_;
    std::size_t input_ports_;
    bool needs_loans_;

    std::mutex mutex_;
    std::vector<std::unique_ptr<plugins::Node>> replicas_;
    std::vector<const plugins::Node*> idle_;
    std::map<const void*, device::Fence> last_work_;  ///< by clip for a per-clip node, and otherwise by instance
};

}  // namespace unshimmer::graph
