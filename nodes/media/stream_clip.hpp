#pragma once

#include <fmt/format.h>

#include <unshimmer/call.hpp>

#include "kit/events.hpp"
#include "lib/media/stream/stream_reader.hpp"

namespace unshimmer::media {

/// Makes a stream's steps into a source's ticks, events and counts.
///
/// A gap in the stream is a tick with no frame, which ends every track. Nodes that look ahead would hold the frames
/// before it until the stream came back, so a gap that is still open lasts for more ticks than they can wait for.
class StreamClip {
public:
    explicit StreamClip(std::unique_ptr<StreamReader> reader) : reader_(std::move(reader)) {}

    /// Waits for the next tick, and gives its frame if it has one. False at the end, or once the run is stopping.
    bool next(std::optional<Frame>& frame, Call& call) {
        frame.reset();
        while (empty_ticks_ == 0) {
            StreamReader::Step step = call.cancelled() ? StreamReader::End() : reader_->step();
            if (std::holds_alternative<StreamReader::End>(step)) return false;
            if (auto* given = std::get_if<Frame>(&step)) {
                frame = std::move(*given);
                seen(*frame, call);
                return true;
            }
            if (const auto* gap = std::get_if<StreamReader::Gap>(&step))
                empty_ticks_ = gap->is_open ? open_gap_ticks : 1;
            if (const auto* lost = std::get_if<StreamReader::Disconnected>(&step)) tell(*lost, call);
            if (const auto* found = std::get_if<StreamReader::Reconnected>(&step)) tell(*found, call);
        }
        --empty_ticks_;
        return true;
    }

    void close(Call& call) {
        announce_dropped(call);
        if (announced_ > 0) call.warn(fmt::format("{} frames were dropped to keep up with it", announced_));
    }

private:
    static constexpr int open_gap_ticks = 512;
    static constexpr Seconds dropped_period{1};

    void seen(const Frame& frame, Call& call) {
        if (frame.live && !time_s_) {
            for (const char* total : {"dropped", "disconnections"}) call.count(total, 0);
        }
        time_s_ = frame.time;
        if (Clock::now() - announced_at_ >= dropped_period) announce_dropped(call);
    }

    void announce_dropped(Call& call) {
        const std::int64_t frames = reader_->dropped() - announced_;
        if (frames == 0) return;
        if (announced_ == 0) call.warn("it is faster than this run, so frames are being dropped");
        announced_ += frames;
        announced_at_ = Clock::now();
        call.count("dropped", frames);
        announce(call, "dropped", Value::record({{"time", time_s_}, {"frames", frames}, {"total", announced_}}));
    }

    void tell(const StreamReader::Disconnected& lost, Call& call) const {
        call.count("disconnections");
        call.warn(fmt::format("disconnected at {:.2f} s: {}; trying again", time_s_.value_or(0), lost.cause));
        announce(call, "disconnected", Value::record({{"time", time_s_}, {"reason", lost.cause}}));
    }

    void tell(const StreamReader::Reconnected& found, Call& call) const {
        const double time_s = time_s_.value_or(0) + found.outage_s;
        call.warn(fmt::format("reconnected at {:.2f} s, after {:.1f} s without video", time_s, found.outage_s));
        announce(call, "reconnected", Value::record({{"time", time_s}, {"outage", found.outage_s}}));
    }

    std::unique_ptr<StreamReader> reader_;
    int empty_ticks_ = 0;
    std::optional<double> time_s_;  ///< of the latest frame
    std::int64_t announced_ = 0;    ///< dropped frames
    Clock::time_point announced_at_;
};

}  // namespace unshimmer::media
