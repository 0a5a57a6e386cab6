#pragma once

#include <atomic>
#include <limits>
#include <optional>

#include "device/device.hpp"

namespace unshimmer::test {

/// Stands before another device, to count what the engine asks of it and to make it misbehave.
class WatchedDevice : public device::Device {
public:
    explicit WatchedDevice(std::shared_ptr<Device> inner) : inner_(std::move(inner)) {}

    int index() const override { return inner_->index(); }
    std::string name() const override { return inner_->name(); }
    void make_current() override { inner_->make_current(); }
    std::unique_ptr<device::Stream> make_stream() override;
    device::Allocation allocate(device::Space space, std::size_t bytes) override;

    std::optional<device::Wait> dropped;  ///< waits of this kind end at once, and their events seem to have passed
    std::size_t capacity_bytes = std::numeric_limits<std::size_t>::max();  ///< of the device's own memory
    std::atomic<bool> broken = false;               ///< as after a kernel's fault, every wait throws
    std::function<void()> before_blocking = [] {};  ///< on a thread that waits, allocates or frees

    std::atomic<int> uploads = 0, downloads = 0, allocations = 0, unfreed = 0;

private:
    std::shared_ptr<Device> inner_;
    std::atomic<std::size_t> used_bytes_ = 0;
};

}  // namespace unshimmer::test
