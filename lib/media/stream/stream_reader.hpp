#pragma once

#include <deque>
#include <variant>

#include "lib/media/frame.hpp"
#include "lib/media/stream/receiver.hpp"
#include "lib/media/stream/stream_clock.hpp"
#include "lib/media/video/damage.hpp"
#include "lib/media/video/timeline.hpp"

namespace unshimmer::media {

/// The frames of an address, a camera, a named pipe or "-". A sender that keeps to the clock loses the frames that
/// were not asked for in time, and those keep their numbers. A recording loses none.
class StreamReader : public FrameReader {
public:
    struct Waiting {};
    struct End {};

    /// The view was out of sight for so long that nobody can be followed across it.
    struct Gap {
        bool is_open = false;  ///< the next frame has not come yet
    };

    struct Disconnected {
        std::string cause;
    };

    struct Reconnected {
        double outage_s = 0;
    };

    using Step = std::variant<Waiting, Frame, Gap, Disconnected, Reconnected, End>;

    /// Returns at once. If the input cannot be opened, reading it throws.
    StreamReader(const std::filesystem::path& input, FrameRange range, Warn damaged, std::optional<int> stream = {},
                 const StreamOptions& options = {});

    /// What comes next. It never waits for more than a moment.
    Step step();

    std::optional<Frame> next() override;
    std::int64_t count_hint() const override { return 0; }

    std::int64_t dropped() const { return dropped_; }

private:
    void take(arrival::Opened& opened);
    void take(arrival::Packet& packet);
    void take(const arrival::Skipped& skipped);
    void take(const arrival::Fault& fault);
    void take(const arrival::Lost& lost);
    void take(const arrival::Ended& ended);
    static void take(const std::exception_ptr& failure) { std::rethrow_exception(failure); }

    void keep_sound(PacketPtr packet);
    void restamp(AVPacket& packet, AVRational time_base) const;
    void decode(const AVPacket* packet);
    void empty_decoder();
    void offer(FramePtr decoded);
    bool is_too_late();
    double shortest_gap_s() const;
    void mark_gap(bool is_open);
    void finish();
    AVStream& video() const { return *connection_.layout->streams[connection_.video_index]; }

    std::filesystem::path name_;  ///< without secrets
    FrameRange range_;
    Warn damaged_;
    DamageLog damage_;
    std::deque<Step> ready_;

    arrival::Opened connection_;
    CodecPtr decoder_;
    bool has_settled_ = false;  ///< the decoder has given a frame since it was started
    int packets_without_frame_ = 0;

    Source source_;  ///< what all frames share, from the first connection
    std::shared_ptr<ReceivedSound> sound_;
    StreamClock clock_;
    std::optional<Timeline> timeline_;
    std::int64_t index_ = 0;
    std::optional<double> decoded_s_, given_s_;  ///< the times of the latest frames
    double usual_step_s_ = 0;

    Clock::time_point arrived_;  ///< the latest frame's
    std::optional<Clock::time_point> dropping_since_;
    bool is_behind_ = false;
    bool in_gap_ = false;
    bool follows_loss_ = false;
    bool has_ended_ = false;
    std::int64_t dropped_ = 0;

    Receiver receiver_;
};

}  // namespace unshimmer::media
