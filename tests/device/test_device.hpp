#pragma once

#include <cstdint>

#include "device/device.hpp"

namespace unshimmer::test {

/// A device in the host's memory, whose streams are threads. Each step is late by a seeded time of up to `max_delay`,
/// and memory that is new or freed is poisoned, so a missing wait or an early reuse gives wrong numbers.
std::shared_ptr<device::Device> make_test_device(std::uint64_t seed,
                                                 std::chrono::microseconds max_delay = std::chrono::microseconds(200));

/// Queues a kernel on the handle of one of its streams.
void queue_on_test_device(void* stream, std::function<void()> kernel);

}  // namespace unshimmer::test
