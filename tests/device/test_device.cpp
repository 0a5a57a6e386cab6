#include "tests/device/test_device.hpp"

#include <atomic>
#include <cstring>
#include <deque>
#include <future>
#include <mutex>
#include <random>
#include <thread>
#include <vector>

#include "graph/run/executor.hpp"

namespace unshimmer::test {
namespace {

using device::Wait;
using Clock = std::chrono::steady_clock;

struct TestEvent : device::Event {
    TestEvent(std::shared_future<Clock::time_point> when, bool is_timed) : time(std::move(when)), timed(is_timed) {}

    static const TestEvent& of(const Event& event) { return dynamic_cast<const TestEvent&>(event); }

    bool has_passed(Wait /*why*/) const override {
        return time.wait_for(Clock::duration(0)) == std::future_status::ready;
    }
    void wait(Wait /*why*/) const override { time.wait(); }

    std::chrono::nanoseconds since(const Event& earlier) const override {
        for (const TestEvent* event : {this, &of(earlier)}) {
            if (!event->timed || !event->has_passed({})) throw std::runtime_error("the event has no time");
        }
        return time.get() - of(earlier).time.get();
    }

    std::shared_future<Clock::time_point> time;
    bool timed;
};

class TestStream : public device::Stream {
public:
    TestStream(std::uint64_t seed, std::chrono::microseconds max_delay) : random_(seed), max_delay_(max_delay) {}

    void queue(std::function<void()> step) {
        thread_->submit([this, step = std::move(step)] {
            if (random_() % 2 == 0) std::this_thread::sleep_for(max_delay_ * static_cast<int>(random_() % 100) / 100);
            step();
        });
    }

    void* handle() override { return this; }
    void upload(void* to, const void* from, std::size_t bytes) override {
        queue([=] { std::memcpy(to, from, bytes); });
    }
    void download(void* to, const void* from, std::size_t bytes) override { upload(to, from, bytes); }

    device::Fence record(bool timed) override {
        const auto passing = std::make_shared<std::promise<Clock::time_point>>();
        auto event = std::make_shared<TestEvent>(passing->get_future(), timed);
        queue([passing] { passing->set_value(Clock::now()); });
        return event;
    }

    void follow(const device::Event& event, Wait /*why*/) override {
        thread_->submit([time = TestEvent::of(event).time] { time.wait(); });
    }

private:
    std::mt19937_64 random_;
    std::chrono::microseconds max_delay_;
    std::unique_ptr<graph::Executor> thread_ = graph::make_thread_executor(1);  // last, so that its work ends first
};

class TestDevice : public device::Device {
public:
    TestDevice(std::uint64_t seed, std::chrono::microseconds max_delay)
        : next_seed_(seed << 16U), max_delay_(max_delay) {}

    int index() const override { return 0; }
    std::string name() const override { return "the test device"; }
    void make_current() override {}
    std::unique_ptr<device::Stream> make_stream() override {
        return std::make_unique<TestStream>(next_seed_++, max_delay_);
    }

    device::Allocation allocate(device::Space /*space*/, std::size_t bytes) override {
        if (bytes > capacity) return nullptr;
        const std::scoped_lock lock(mutex_);
        return {memory_.emplace_back(bytes, poison).data(), [bytes](void* data) { std::memset(data, poison, bytes); }};
    }

private:
    static constexpr std::uint8_t poison = 0xdb;
    static constexpr std::size_t capacity = 1U << 30U;

    std::atomic<std::uint64_t> next_seed_;
    std::chrono::microseconds max_delay_;
    std::mutex mutex_;
    std::deque<std::vector<std::uint8_t>>
        memory_;  ///< kept to the end, so that a late kernel reads poison and does not crash
};

}  // namespace

std::shared_ptr<device::Device> make_test_device(std::uint64_t seed, std::chrono::microseconds max_delay) {
    return std::make_shared<TestDevice>(seed, max_delay);
}

void queue_on_test_device(void* stream, std::function<void()> kernel) {
    static_cast<TestStream*>(stream)->queue(std::move(kernel));
}

}  // namespace unshimmer::test
