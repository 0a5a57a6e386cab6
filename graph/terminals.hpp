#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "graph/load/file.hpp"
#include "plugins/registry.hpp"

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

/// The source and the sink that join a graph's input and outputs to a caller.
struct Terminals {
    using Receiver = std::function<void(std::int64_t tick, const Value& outputs)>;

    /// Makes a whole graph of one whose input is `frame`, and registers the two nodes that it then needs. Call it once.
    void attach(GraphFile& file, plugins::Registry& registry, Faults& faults);

    Value clip;
    Receiver receive;
    Handover frames;
    std::vector<std::string> outputs;  ///< the graph's, by name
};

}  // namespace unshimmer::graph
