#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <stop_token>
#include <variant>

#include "lib/media/stream/options.hpp"
#include "lib/media/video/demuxer.hpp"

namespace unshimmer::media {

/// What a stream brings, in order.
namespace arrival {

/// Comes before the packets of each connection.
struct Opened {
    InputPtr layout;  ///< its `description_of`
    int video_index = 0;
    AVRational frame_rate{};
    double origin_s = 0;
    Sender sender = Sender::live;
    bool generated = false;
};

struct Packet {
    PacketPtr data;
    bool is_video = false;
    Clock::time_point time;
};

/// In place of frames that were thrown away undecoded.
struct Skipped {
    std::int64_t frames = 0;
};

struct Fault {
    std::string cause;
};

/// The connection is gone, and is being tried again.
struct Lost {
    std::string cause;
};

struct Ended {
    std::string failure;  ///< empty if it ended as it should
};

}  // namespace arrival

using Arrival = std::variant<arrival::Opened, arrival::Packet, arrival::Skipped, arrival::Fault, arrival::Lost,
                             arrival::Ended, std::exception_ptr>;

/// What has arrived on one thread and waits for another, in bounded memory.
class Backlog {
public:
    void add(Arrival news);

    /// For a sender that will not wait. If the reader is far behind, it goes on from the next key frame.
    void add_without_waiting(arrival::Packet packet);

    /// For one that will. Waits until there is room, and says whether it had to.
    bool add_when_room(arrival::Packet packet, Sender sender, const std::stop_token& stop);

    /// Nothing if nothing comes in this time.
    std::optional<Arrival> take(Seconds patience);

    bool holds_video() const;

private:
    void append(Arrival next);
    void forget(const Arrival& gone);
    void skip_video(bool and_sound);

    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<Arrival> waiting_;
    std::size_t bytes_ = 0;
    std::int64_t frames_ = 0;
};

}  // namespace unshimmer::media
