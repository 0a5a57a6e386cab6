#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <stop_token>
#include <unshimmer/engine.hpp>

namespace unshimmer::python {

/// What a run tells Python. The last four end it.
enum class Topic {
    wanted,   ///< the next frame of the clip with this number
    clips,    ///< the source's list
    result,   ///< [frame, outputs]
    event,    ///< a record
    warning,  ///< text
    done,     ///< the run's result
    failed,   ///< [text, the result so far]
    unknown,  ///< text that names a setting
    refused,  ///< text
};

struct Message {
    Topic topic;
    Value content;
};

/// All that passes between a run's threads and Python's. No thread of the run ever needs the GIL, and none of Python's
/// calls waits: it polls `descriptor`, where signals reach it.
class Mailbox {
public:
    /// A `stop` comes with an `end_input`.
    Mailbox(std::stop_token end_input, std::stop_token stop);
    ~Mailbox();
    Mailbox(const Mailbox&) = delete;
    Mailbox& operator=(const Mailbox&) = delete;

    /// A result waits for room, so that a slow reader holds the run back. One that finds the run stopped is dropped.
    void post(Topic topic, Value content);

    /// Posts `wanted`, and waits for `give`. Nothing at the clip's end, or once the input has been ended.
    Frame ask(std::size_t clip);

    /// Readable while there is a message.
    int descriptor() const { return descriptor_; }

    std::optional<Message> take();

    /// Answers `wanted`. Nothing ends the clip.
    void give(Frame frame);

private:
    std::stop_token end_input_, stop_;
    int descriptor_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<Message> messages_;
    std::optional<Frame> given_;
};

}  // namespace unshimmer::python
