#include "tests/device/watched_device.hpp"

#include <stdexcept>

namespace unshimmer::test {
namespace {

using device::Wait;

class WatchedEvent : public device::Event {
public:
    WatchedEvent(WatchedDevice& device, device::Fence inner) : device_(device), inner_(std::move(inner)) {}

    static const Event& inside(const Event& event) { return *dynamic_cast<const WatchedEvent&>(event).inner_; }

    bool has_passed(Wait why) const override { return why == device_.dropped || inner_->has_passed(why); }
    std::chrono::nanoseconds since(const Event& earlier) const override { return inner_->since(inside(earlier)); }

    void wait(Wait why) const override {
        device_.before_blocking();
        if (why != device_.dropped) inner_->wait(why);
        if (device_.broken) throw std::runtime_error("the device has failed");
    }

private:
    WatchedDevice& device_;
    device::Fence inner_;
};

class WatchedStream : public device::Stream {
public:
    WatchedStream(WatchedDevice& device, std::unique_ptr<Stream> inner) : device_(device), inner_(std::move(inner)) {}

    void* handle() override { return inner_->handle(); }
    device::Fence record(bool timed) override { return std::make_shared<WatchedEvent>(device_, inner_->record(timed)); }

    void upload(void* to, const void* from, std::size_t bytes) override {
        ++device_.uploads;
        inner_->upload(to, from, bytes);
    }

    void download(void* to, const void* from, std::size_t bytes) override {
        ++device_.downloads;
        inner_->download(to, from, bytes);
    }

    void follow(const device::Event& event, Wait why) override {
        if (why != device_.dropped) inner_->follow(WatchedEvent::inside(event), why);
    }

private:
    WatchedDevice& device_;
    std::unique_ptr<Stream> inner_;
};

}  // namespace

std::unique_ptr<device::Stream> WatchedDevice::make_stream() {
    return std::make_unique<WatchedStream>(*this, inner_->make_stream());
}

device::Allocation WatchedDevice::allocate(device::Space space, std::size_t bytes) {
    before_blocking();
    const std::size_t counted = space == device::Space::device ? bytes : 0;
    device::Allocation made = used_bytes_ + counted <= capacity_bytes ? inner_->allocate(space, bytes) : nullptr;
    if (!made) return nullptr;
    used_bytes_ += counted;
    ++allocations;
    ++unfreed;
    const auto free = [this, counted, free_inner = made.get_deleter()](void* data) {
        before_blocking();
        free_inner(data);
        used_bytes_ -= counted;
        --unfreed;
    };
    return {made.release(), free};
}

}  // namespace unshimmer::test
