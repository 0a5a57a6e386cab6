#pragma once

// What must hold on every device. Each takes a new rig, and fails the test that calls it.

#include "tests/device/rig.hpp"

namespace unshimmer::test {

/// A random graph of host and device nodes gives the host's results, with the fewest transfers that could.
void check_random_graph(const Rig& rig, std::uint64_t seed);

/// However far the host could run ahead of a slow device, the blocks of memory are few, and all are freed.
void check_memory_is_bounded(const Rig& rig);

/// When memory is short, idle blocks of other sizes make room, but not while they are being read.
void check_idle_memory_makes_room(const Rig& rig);

/// A tensor that cannot fit fails its clip, with the cause and the way out, and the next clip runs.
void check_out_of_memory(const Rig& rig);

/// A value that is kept can be read after its run, and by the device nodes of another.
void check_a_tensor_outlives_its_run(const Rig& rig);

/// The spans of a run in which each of `ticks` calls queues `delay_us` of work on one of four streams. Checks that each
/// call's work is on its stream's row, after the call's start, and that rows overlap while the spans of one row do not.
void check_streams_overlap(const Rig& rig, int ticks, int delay_us,
                           const std::function<void(const graph::Span&)>& on_span = {});

}  // namespace unshimmer::test
