#include "graph/run/run.hpp"

#include <algorithm>
#include <chrono>

#include "device/streams.hpp"
#include "graph/run/scheduler.hpp"

namespace unshimmer::graph {
namespace {

/// Does a step of a node's set-up, whose failure refuses the run.
auto setting_up(const GraphNode& node, const auto& step) {
    try {
        return step();
    } catch (const std::exception& error) {
        throw SetupError(Diagnostic{Severity::error, "", node.name, {}, error.what()}.text());
    }
}

/// Null in a run on the host.
std::unique_ptr<device::Streams> open_streams(const RunOptions& options) try {
    if (options.streams < 1) throw std::invalid_argument("a run needs at least one stream");
    if (options.device == US_HOST) return nullptr;
    return std::make_unique<device::Streams>(options.open_device(options.device), options.streams);
} catch (const std::exception& error) {
    throw SetupError(error.what());
}

}  // namespace

RunResult run(const Graph& graph, const RunOptions& options) {
    const auto start = std::chrono::steady_clock::now();
    RunResult result;
    Journal journal(options);
    Journal::Log log{result};
    const auto streams = open_streams(options);

    // The source lists its clips first, so that a wrong path is refused before any model is loaded.
    std::deque<Actor> actors;
    Value clips;
    for (const GraphNode& node : graph.nodes) {
        setting_up(node, [&] { actors.emplace_back(graph, node, options, streams.get(), journal, log); });
        if (!node.type->is_source()) continue;
        clips = setting_up(node, [&] { return actors.back().clips(); });
        if (options.on_clips) options.on_clips(clips);
    }
    for (const Value& clip : clips.items()) result.clips.emplace_back().clip = clip;
    for (Actor& actor : actors) {
        const std::vector<bool> done = setting_up(actor.node(), [&] { return actor.plan(clips); });
        for (std::size_t i = 0; i < done.size(); ++i) {
            if (!done[i]) continue;
            result.clips[i].done_before = true;
            result.clips[i].ending = Ending::complete;
        }
    }

    schedule(actors, result.clips, journal, options);
    try {
        if (streams) streams->drain();
    } catch (const std::exception& error) {
        Journal::Writer(journal, log, graph.nodes.back()).report(Severity::error, error.what());
    }

    result.stopped = std::ranges::count(result.clips, Ending::stopped, &ClipResult::ending) > 0;
    for (Actor& actor : actors) {
        try {
            result.results =
                result.results.with(actor.finish(result.stopped ? Ending::stopped : Ending::complete).fields());
        } catch (const std::exception& error) {
            Journal::Writer(journal, log, actor.node()).report(Severity::error, error.what());
        }
    }
    result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return result;
}

}  // namespace unshimmer::graph
