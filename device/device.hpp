#pragma once

// All that the engine needs of a device. Any thread may use these, and what fails throws std::runtime_error.

#include <chrono>
#include <functional>
#include <memory>
#include <string>

namespace unshimmer::device {

/// Every reason that the engine has to wait for a device, or to ask whether it must.
enum class Wait {
    input,     ///< a stream reads a tensor only after another has written or uploaded it
    state,     ///< a call's work follows that of the last call with the same state
    result,    ///< a tensor is downloaded only after it is written
    download,  ///< the host reads a download only after it has arrived
    reuse,     ///< device memory is used again only after its readers have passed it
    staging,   ///< and likewise pinned memory
    shortage,  ///< when memory runs out, idle blocks are freed only after their readers have passed them
    backlog,   ///< a stream is lent only while it has few calls unfinished
    close,     ///< a clip's state is freed only after the work that uses it
    drain,     ///< a run ends only after all of its work
    clock      ///< the device's clock is set by an event that has just passed
};

/// A point in a stream's queue.
class Event {
public:
    virtual ~Event() = default;
    virtual bool has_passed(Wait why) const = 0;

    /// Blocks this thread until it has.
    virtual void wait(Wait why) const = 0;

    /// Both are timed, and have passed.
    virtual std::chrono::nanoseconds since(const Event& earlier) const = 0;
};

using Fence = std::shared_ptr<const Event>;

/// A queue of work that is done in order. None of these waits for it.
class Stream {
public:
    virtual ~Stream() = default;

    /// What a node is given.
    virtual void* handle() = 0;

    /// Between the device's memory and pinned memory.
    virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
    virtual void download(void* to, const void* from, std::size_t bytes) = 0;

    /// The end of the work so far.
    virtual Fence record(bool timed) = 0;

    /// Holds later work back until the event has passed.
    virtual void follow(const Event& event, Wait why) = 0;
};

enum class Space { device, pinned };

using Allocation = std::unique_ptr<void, std::function<void(void*)>>;

/// It must outlive its streams and its memory.
class Device {
public:
    virtual ~Device() = default;
    virtual int index() const = 0;
    virtual std::string name() const = 0;

    /// Makes it the device on which this thread's kernels run.
    virtual void make_current() = 0;

    virtual std::unique_ptr<Stream> make_stream() = 0;

    /// Null if there is not that much left.
    virtual Allocation allocate(Space space, std::size_t bytes) = 0;
};

}  // namespace unshimmer::device
