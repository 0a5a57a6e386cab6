#include "graph/run/lanes.hpp"

#include <algorithm>

namespace unshimmer::graph {
namespace {

/// How many threads a node has to itself, or 0.
int own_threads(const Actor& actor, int threads, int streams) {
    const std::optional<int> wished = actor.requirements().threads;
    if (!wished && !actor.type().blocking) return 0;
    if (actor.type().is_source() || actor.type().concurrency == Concurrency::serial) return 1;
    if (!wished) return threads;
    return *wished > 0 ? *wished : streams;
}

}  // namespace

Lanes::Lanes(const std::deque<Actor>& actors, std::mutex& mutex, const RunOptions& options)
    : threads_(options.threads > 0 ? options.threads : available_cores()) {
    const auto add = [&](int threads, const auto& make_executor) {
        return &lanes_.emplace_back(mutex, threads, make_executor(threads));
    };
    Lane* const computing = add(threads_, make_tbb_executor);
    Lane* const queuing = add(options.streams, make_thread_executor);
    Lane* const reading = add(threads_, make_thread_executor);

    std::vector<bool> sees_device;
    for (const Actor& actor : actors) {
        const bool has_stream = actor.requirements().stream;
        const auto brings_device = [&](const std::optional<Edge>& edge) { return edge && sees_device[edge->node]; };
        sees_device.push_back(has_stream || std::ranges::any_of(actor.node().inputs, brings_device));

        Lane* const shared = has_stream ? queuing : sees_device.back() ? reading : computing;
        const int own = own_threads(actor, threads_, options.streams);
        lane_of_.push_back(own > 0 ? add(own, make_thread_executor) : shared);
    }
}

}  // namespace unshimmer::graph
