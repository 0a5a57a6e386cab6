#pragma once

#include <oneapi/tbb/parallel_for.h>

#include <unshimmer/without_ipp.hpp>

namespace unshimmer::imaging {

/// Calls `work(i)` for each i below `count`, on the engine's threads where any are idle. This is how a node that
/// takes its ticks in order uses more than one core.
void in_parallel(std::size_t count, const auto& work) {
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
        const WithoutIpp the_same_on_every_thread;
        work(i);
    });
}

}  // namespace unshimmer::imaging
