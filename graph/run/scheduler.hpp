#pragma once

#include <deque>

#include "graph/run/actor.hpp"

namespace unshimmer::graph {

/// Takes every clip that is not `done_before` through the actors, which are in the order of their graph, and fills in
/// its result. The calling thread only waits and shows progress.
void schedule(std::deque<Actor>& actors, std::span<ClipResult> clips, Journal& journal, const RunOptions& options);

}  // namespace unshimmer::graph
