#pragma once

#include <atomic>
#include <thread>

#include "lib/media/stream/backlog.hpp"

namespace unshimmer::media {

class Connection;

/// Takes a stream's video and sound as they are sent, on a thread of its own, so that no delay builds in a socket.
/// It reconnects a live stream that is lost. Its last arrival is `Ended`, or the reason why it never began.
class Receiver {
public:
    /// `stream` chooses among several video streams.
    Receiver(std::string input, std::optional<int> stream, const StreamOptions& options);

    Backlog& backlog() { return backlog_; }

    /// Whether the sender is known to keep to the clock, so that frames must be dropped to keep up with it.
    bool is_real_time() const { return real_time_; }

private:
    /// How a connection that brought video ended.
    struct Outcome {
        std::string failure;
        bool may_resume = false;
    };

    void run(const std::stop_token& stop);
    Outcome receive(const std::stop_token& stop);
    Outcome reconnect(const std::stop_token& stop);

    std::string input_;
    std::optional<int> stream_;
    StreamOptions options_;
    Backlog backlog_;
    std::atomic<bool> real_time_ = false;
    std::jthread thread_;  // last, so that it ends first
};

}  // namespace unshimmer::media
