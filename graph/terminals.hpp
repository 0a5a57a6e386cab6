#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "graph/graph.hpp"
#include "graph/load/file.hpp"

namespace unshimmer::graph {

/// Passes frames from a caller to a graph's source. It holds one, so the caller goes no faster than the graph.
class Handover {
public:
    /// Waits for room. False if it has been closed.
    bool put(const Value& frame);

    /// Waits for a frame. Nothing once it is closed and empty.
    Value take();

    /// Waits until the source first asks for a frame, or until it is closed. True in the first case.
    bool wait_for_taker();

    void close();

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    Value waiting_;
    bool asked_ = false;
    bool closed_ = false;
};

/// Throws unless it is a frame that a graph can take.
void check_frame(const Frame& frame);

/// The source and the sink that join a graph to a caller. They must outlast the graph, and stay where they are.
struct Terminals {
    using Receiver = std::function<void(std::int64_t tick, const Value& outputs)>;

    struct Clip {
        Value record;
        std::function<Frame()> next;  ///< gives nothing at the clip's end
    };

    /// Makes a whole graph of one whose input is `frame`, and registers the two nodes that it then needs. Call it once.
    void attach(GraphFile& file, plugins::Registry& registry, Faults& faults);

    /// Puts the caller's clips in the place of a whole graph's source. Throws SetupError if they cannot stand for it.
    void replace_source(Graph& graph);

    /// Puts the caller in the place of a sink. It receives the sink's first input, as `frame`.
    void replace_sink(GraphNode& sink);

    std::vector<Clip> clips;
    Receiver receive;
    std::vector<std::string> outputs{"frame"};  ///< what the caller receives, by name
    plugins::Registry stand_ins;                ///< the types of the nodes that have replaced others
};

}  // namespace unshimmer::graph
