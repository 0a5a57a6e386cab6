#pragma once

#include <mutex>

#include "device/streams.hpp"
#include "graph/run/journal.hpp"
#include "plugins/node.hpp"

namespace unshimmer::graph {

/// A node of a graph during a run: its instances, and the calls to them. The caller keeps to the node's concurrency.
/// A call that fails throws.
class Actor {
public:
    using Log = Journal::Log;

    /// One call to `process`.
    struct Request {
        std::int64_t tick = 0;
        std::int64_t item = -1;
        Window reach;  ///< the part of its window that lies in the clip
        std::span<const Value> inputs;
        std::span<Value> outputs;
    };

    /// Creates the node's first instance. `streams` is null in a run on the host.
    Actor(const Graph& graph, const GraphNode& node, const RunOptions& options, device::Streams* streams,
          Journal& journal, Log& run_log);

    const GraphNode& node() const { return node_; }
    const plugins::NodeType& type() const { return *node_.type; }
    Window window() const { return first_->window(); }
    const plugins::Requirements& requirements() const { return first_->requirements(); }
    std::size_t connected_inputs() const;
    std::uint64_t seed_for(const Log& clip) const;

    std::vector<Value> clips();
    std::vector<bool> plan(const Value& clips);
    void* open(Log& clip);
    bool process(Log& clip, std::uint64_t seed, void* state, const Request& request);
    void close(Log& clip, void* state, Ending ending);
    Value finish(Ending ending);

private:
    us_call make_call(Journal::Writer& writer, const Value& clip, std::uint64_t seed) const;
    us_call make_call(Journal::Writer& writer, const Log& clip) const;
    std::unique_ptr<plugins::Node> create();

    /// Runs a hook with a stream lent to its call.
    void with_stream(const plugins::Node& instance, const Log& clip, us_call& call, const std::function<void()>& hook);

    /// The end of the work that was last queued with the state that this instance has for this clip.
    device::Fence& last_work(const plugins::Node& instance, const Log& clip);

    /// Runs `use` with an instance that no other call has.
    bool with_replica(const std::function<bool(const plugins::Node&)>& use);

    const Graph& graph_;
    const GraphNode& node_;
    const RunOptions& options_;
    device::Streams* streams_;
    std::uint64_t seed_;
    Journal& journal_;
    Log& run_log_;
    Journal::Writer run_writer_;
    std::unique_ptr<plugins::Node> first_;

    std::mutex mutex_;
    std::vector<std::unique_ptr<plugins::Node>> replicas_;
    std::vector<const plugins::Node*> idle_;
    std::map<const void*, device::Fence> last_work_;  ///< by clip for a per-clip node, and otherwise by instance
};

}  // namespace unshimmer::graph
