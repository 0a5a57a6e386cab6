#include "lib/media/stream/receiver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "lib/media/stream/connection.hpp"
#include "lib/media/stream/pace.hpp"
#include "lib/media/video/decoded_frame.hpp"
#include "lib/media/video/tags.hpp"
#include "lib/media/video/video_streams.hpp"

namespace unshimmer::media {

namespace {

constexpr Seconds retry_period{0.5};
constexpr double impossible_rate = 1000;

/// Some encoders renew the picture a strip at a time, and mark no frame as a key.
constexpr int most_frames_before_key = 250;

/// A web camera's JPEG frames have no times but those at which they come.
bool is_timed_by_arrival(const Connection& connection) {
    return connection.sender() == Sender::live && std::string_view(connection.file().iformat->name) == "mpjpeg";
}

arrival::Opened opening_of(const Connection& connection, AVStream& video) {
    AVFormatContext& file = connection.file();
    arrival::Opened opened{.layout = description_of(file),
                           .video_index = video.index,
                           .frame_rate = frame_rate_of(file, video),
                           .origin_s = origin_of(file),
                           .sender = connection.sender(),
                           .generated = has_label(file.metadata)};
    // From a few frames, libav may take the unit of the stamps for their step.
    if (connection.sender() == Sender::live && av_q2d(opened.frame_rate) >= impossible_rate)
        opened.frame_rate = {Source().frame_rate.num, Source().frame_rate.den};
    if (is_timed_by_arrival(connection)) opened.layout->streams[video.index]->time_base = AV_TIME_BASE_Q;
    if (connection.sender() == Sender::live) {  // a server's title for a stream may quote its address
        av_dict_free(&opened.layout->metadata);
        for (AVStream* stream : streams_of(*opened.layout)) av_dict_free(&stream->metadata);
    }
    return opened;
}

void stamp(AVPacket& packet, Clock::duration time) {
    packet.pts = packet.dts = std::chrono::duration_cast<std::chrono::microseconds>(time).count();
    packet.duration = 0;
}

void pause(Seconds time, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

}  // namespace

Receiver::Receiver(std::string input, std::optional<int> stream, const StreamOptions& options)
    : input_(std::move(input)),
      stream_(stream),
      options_(options),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Receiver::run(const std::stop_token& stop) try {
    Outcome outcome = receive(stop);
    while (outcome.may_resume && options_.reconnect.count() > 0 && !stop.stop_requested()) {
        backlog_.add(arrival::Lost{outcome.failure.empty() ? "the sender closed the connection" : outcome.failure});
        outcome = reconnect(stop);
    }
    backlog_.add(arrival::Ended{outcome.failure});
} catch (...) {
    backlog_.add(std::current_exception());
}

Receiver::Outcome Receiver::reconnect(const std::stop_token& stop) {
    for (const auto lost = Clock::now(); Clock::now() - lost < options_.reconnect;) {
        pause(retry_period, stop);
        if (stop.stop_requested()) break;
        try {
            return receive(stop);
        } catch (const std::runtime_error&) {
            continue;  // a camera that is starting up fails in many ways
        }
    }
    return {fmt::format("it did not come back in {:g} s; --reconnect sets that time", options_.reconnect.count())};
}

/// Throws unless the connection brings video.
Receiver::Outcome Receiver::receive(const std::stop_token& stop) {
    const Clock::time_point start = Clock::now();
    Connection connection(input_, options_, stop);
    AVFormatContext& file = connection.file();
    AVStream& video = *video_stream(file, stream_, FileWork(connection.name()));
    arrival::Opened opened = opening_of(connection, video);
    const double frame_s = av_q2d(av_inv_q(opened.frame_rate));
    if (connection.sender() == Sender::live) real_time_ = true;

    Pace pace(start);
    std::int64_t frames = 0;
    const Warn fault = [&](const std::string& cause) {
        if (frames > 0) backlog_.add(arrival::Fault{cause});
    };
    int before_key = real_time_ ? most_frames_before_key : 0;
    for (PacketPtr data = new_packet(); connection.read(*data, fault); data = new_packet()) {
        const bool is_video = data->stream_index == video.index;
        const bool is_sound = file.streams[data->stream_index]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
        if ((!is_video && !is_sound) || data->size == 0) continue;
        const Clock::time_point now = Clock::now();
        if (is_video) connection.heard_video();
        if (is_video) before_key = data->flags & AV_PKT_FLAG_KEY ? 0 : std::max(before_key - 1, 0);
        if (before_key > 0) continue;

        if (opened.layout) backlog_.add(std::exchange(opened, {}));
        if (is_video) {
            if (is_timed_by_arrival(connection)) stamp(*data, now - start);
            pace.add(data->dts == AV_NOPTS_VALUE ? frames * frame_s : data->dts * av_q2d(video.time_base), now);
            ++frames;
        }
        if (connection.sender() == Sender::unknown && pace.is_real_time()) real_time_ = true;
        if (real_time_) {
            backlog_.add_without_waiting({std::move(data), is_video, now});
        } else if (backlog_.add_when_room({std::move(data), is_video, now}, connection.sender(), stop)) {
            pace.hold_up();
            connection.heard_video();
        }
    }
    if (opened.layout) fail(connection.name(), connection.failure().empty() ? "holds no frame" : connection.failure());
    const bool is_live = real_time_ || (connection.sender() == Sender::unknown && pace.seemed_real_time());
    return {connection.failure(), is_live && connection.may_resume()};
}

}  // namespace unshimmer::media
