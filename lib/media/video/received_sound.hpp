#pragma once

#include <algorithm>
#include <deque>
#include <mutex>

#include "lib/media/video/demuxer.hpp"

namespace unshimmer::media {

/// The latest sound of an input that cannot be read a second time, which its reader keeps for any writers.
class ReceivedSound {
public:
    explicit ReceivedSound(const AVFormatContext& input) : layout_(description_of(input)) {}

    /// The input's streams, in whose time bases the packets are.
    const AVFormatContext& layout() const { return *layout_; }

    void add(PacketPtr packet) {
        const std::scoped_lock lock(mutex_);
        packets_.push_back(std::move(packet));
        if (packets_.size() <= most_packets) return;
        packets_.pop_front();
        ++first_;
    }

    /// Copies the next packet for a writer whose `place` starts at 0. False if it has not come yet.
    bool read(std::int64_t& place, AVPacket& packet) const {
        const std::scoped_lock lock(mutex_);
        place = std::max(place, first_);
        if (place - first_ == std::ssize(packets_)) return false;
        check(av_packet_ref(&packet, packets_[place++ - first_].get()), "copy the sound");
        return true;
    }

private:
    /// Over a minute of sound, where a writer is behind the reader only by the frames that are in the graph.
    static constexpr std::size_t most_packets = 4096;

    InputPtr layout_;
    mutable std::mutex mutex_;
    std::deque<PacketPtr> packets_;
    std::int64_t first_ = 0;  ///< the place of the oldest
};

}  // namespace unshimmer::media
