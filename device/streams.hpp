#pragma once

#include <deque>
#include <list>

#include "device/memory.hpp"

namespace unshimmer::device {

/// What a run's tensors need of its device. They keep it, since a value may outlive its run.
struct Store {
    explicit Store(std::shared_ptr<Device> opened);

    std::shared_ptr<Device> device;
    std::shared_ptr<Memory> memory, staging;
    std::unique_ptr<Stream> downloads;
};

/// The work of one call on the stream that it was lent.
class Work {
public:
    explicit Work(std::shared_ptr<Stream> stream) : stream_(std::move(stream)) {}

    const Stream& stream() const { return *stream_; }

    /// The end of the work, or of as much as has been queued if the call is still running.
    Fence fence();

    /// Work on the same stream that can end before this does.
    std::shared_ptr<Work> part() const { return std::make_shared<Work>(stream_); }

    /// Marks the end of the work.
    Fence end(bool timed);

private:
    std::mutex mutex_;
    std::shared_ptr<Stream> stream_;
    Fence end_;
};

/// A call's hold on its stream.
class Lease {
public:
    /// That of the call which this thread is making, or null.
    static Lease* current();

    const std::shared_ptr<Store>& store() const { return store_; }
    int device_index() const { return store_->device->index(); }
    Stream& stream() const { return *stream_; }
    const std::shared_ptr<Work>& work() const { return work_; }

    /// Keeps a block from being reused until the stream has passed this call's work.
    void use(std::shared_ptr<Block> block) { blocks_.push_back(std::move(block)); }

private:
    friend class Streams;
    Lease(std::shared_ptr<Store> store, const std::shared_ptr<Stream>& stream)
        : store_(std::move(store)), stream_(stream), work_(std::make_shared<Work>(stream)) {}

    std::shared_ptr<Store> store_;
    std::shared_ptr<Stream> stream_;
    std::shared_ptr<Work> work_;
    std::vector<std::shared_ptr<Block>> blocks_;
};

/// A run's pool of streams. Its functions may wait for the device, so no TBB worker may call them.
class Streams {
public:
    using Clock = std::chrono::steady_clock;

    /// Is told, some time later, when a call's work ran by the device's own clock.
    using Timer = std::function<void(int stream, Clock::time_point start, Clock::time_point end)>;

    /// A stream has at most this many calls unfinished, which bounds the memory that waits to be reused.
    static constexpr std::size_t max_backlog = 4;

    Streams(std::shared_ptr<Device> device, int count);

    /// Runs `call` with a stream to itself; one is added if all are lent. Its work follows `last`, unless that is null,
    /// and `last` becomes the end of that work, even if `call` throws. `timer` may be empty.
    void lend(Fence& last, Timer timer, const std::function<void(Lease&)>& call);

    /// Waits for the work that ends at `last`, so that its state can be freed.
    void await_state(const Fence& last) const;

    /// Waits for all work, and frees the idle memory. No stream may be lent.
    void drain();

private:
    struct Unfinished {
        Fence start, end;
        Timer timer;
    };

    struct Slot {
        int number;
        std::shared_ptr<Stream> stream;
        std::deque<Unfinished> backlog;
        Fence mark;  ///< the last timed event that is known to have passed
        Clock::time_point mark_time;
    };

    void add_slot();
    void run(Slot& slot, Fence& last, Timer timer, const std::function<void(Lease&)>& call);
    static void finish_oldest(Slot& slot, Wait why);

    std::shared_ptr<Store> store_;
    Fence origin_;
    Clock::time_point origin_time_;
    std::mutex mutex_;
    std::list<Slot> idle_;  ///< the one that was lent longest ago is first
    int count_ = 0;
};

}  // namespace unshimmer::device
