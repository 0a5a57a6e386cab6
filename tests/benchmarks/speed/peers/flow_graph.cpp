// usage: flow_graph_peer tasks|lightweight NODES FRAMES
// Sends frames down a oneTBB flow graph of nodes that do nothing. As in our engine, few are in flight at once.

#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/info.h>

#include <atomic>
#include <deque>
#include <memory>
#include <string>
#include <vector>

namespace {

using namespace tbb::flow;
using Frame = std::shared_ptr<const int>;

/// How many frames reach the end.
template <class Policy>
int send(int nodes, int frames) {
    graph flow;
    int sent = 0;
    std::atomic<int> received = 0;
    input_node<Frame> source(flow, [&](tbb::flow_control& control) {
        if (sent == frames) control.stop();
        return std::make_shared<const int>(sent++);
    });
    limiter_node<Frame> budget(flow, tbb::info::default_concurrency() + 2);
    function_node<Frame, continue_msg, Policy> sink(flow, unlimited, [&](const Frame&) noexcept {
        ++received;
        return continue_msg();
    });

    // The first node is always a task: otherwise the source's own task would run the whole chain, on one thread.
    const auto pass = [](const Frame& frame) noexcept { return frame; };
    function_node<Frame, Frame> first(flow, unlimited, pass);
    std::deque<function_node<Frame, Frame, Policy>> rest;
    sender<Frame>* last = &first;
    while (std::ssize(rest) + 1 < nodes) {
        make_edge(*last, rest.emplace_back(flow, unlimited, pass));
        last = &rest.back();
    }
    make_edge(source, budget);
    make_edge(budget, first);
    make_edge(*last, sink);
    make_edge(sink, budget.decrementer());
    source.activate();
    flow.wait_for_all();
    return received;
}

}  // namespace

int main(int count, char** words) {
    const std::vector<std::string> arguments(words + 1, words + count);
    const int nodes = std::stoi(arguments.at(1)), frames = std::stoi(arguments.at(2));
    const auto run = arguments.at(0) == "lightweight" ? send<lightweight> : send<queueing>;
    return run(nodes, frames) == frames ? 0 : 1;
}
