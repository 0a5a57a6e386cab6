#include "lib/media/stream/stream_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "lib/files/address.hpp"
#include "lib/media/video/decoded_frame.hpp"
#include "lib/media/video/received_sound.hpp"
#include "lib/media/video/video_streams.hpp"

namespace unshimmer::media {

namespace {

constexpr Seconds moment{0.05};

/// A burst or a hiccup costs no frames. Once the reader has shown that it is too slow, it is given only fresh ones.
constexpr Seconds longest_wait{1}, longest_wait_when_behind{0.25};

/// So that frames still come if decoding alone takes all of the time.
constexpr Seconds longest_dropping{0.5};

/// In this time one person can take another's place. A slow camera is allowed a few of its own steps.
constexpr double longest_absence_s = 2, most_usual_steps = 3;

constexpr int most_packets_without_frame = 1000;
constexpr AVRational live_time_base{1, 90000};

AVRational rational(Ratio ratio) { return {ratio.num, ratio.den}; }

std::optional<double> stamp_of(const AVPacket& packet, const AVStream& stream) {
    const std::int64_t stamp = packet.dts != AV_NOPTS_VALUE ? packet.dts : packet.pts;
    return stamp == AV_NOPTS_VALUE ? std::nullopt : std::optional(stamp * av_q2d(stream.time_base));
}

bool is_same_sound(const AVCodecParameters& a, const AVCodecParameters& b) {
    return a.codec_id == b.codec_id && a.sample_rate == b.sample_rate &&
           a.ch_layout.nb_channels == b.ch_layout.nb_channels;
}

}  // namespace

StreamReader::StreamReader(const std::filesystem::path& input, FrameRange range, Warn damaged,
                           std::optional<int> stream, const StreamOptions& options)
    : name_(files::without_secrets(input.native())),
      range_(range),
      damaged_(std::move(damaged)),
      damage_(name_, damaged_),
      source_{.path = name_, .range = range, .chosen_stream = stream},
      receiver_(input, stream, options) {}

StreamReader::Step StreamReader::step() {
    if (ready_.empty() && !has_ended_) {
        if (index_ >= range_.end) {
            finish();
        } else if (std::optional<Arrival> next = receiver_.backlog().take(moment)) {
            std::visit([this](auto& each) { this->take(each); }, *next);
        } else if (receiver_.is_real_time() && Clock::now() - arrived_ > Seconds(shortest_gap_s())) {
            mark_gap(true);
        }
    }
    if (ready_.empty()) return has_ended_ ? Step(End()) : Waiting();
    Step next = std::move(ready_.front());
    ready_.pop_front();
    return next;
}

std::optional<Frame> StreamReader::next() {
    while (true) {
        Step next = step();
        if (auto* frame = std::get_if<Frame>(&next)) return std::move(*frame);
        if (std::holds_alternative<End>(next)) return {};
    }
}

void StreamReader::take(arrival::Opened& opened) {
    connection_ = std::move(opened);
    decoder_ = open_decoder(video(), FileWork(name_));
    has_settled_ = false;
    clock_.restart();
    if (sound_) {
        ready_.emplace_back(Reconnected{Seconds(Clock::now() - arrived_).count()});
        return;
    }
    const AVRational time_base = connection_.sender == Sender::live ? live_time_base : video().time_base;
    arrived_ = Clock::now();
    timeline_.emplace(time_base);
    source_.time_base = {time_base.num, time_base.den};
    source_.frame_rate = {connection_.frame_rate.num, connection_.frame_rate.den};
    source_.origin_s = connection_.origin_s;
    source_.video_streams = static_cast<int>(video_streams(*connection_.layout).size());
    source_.sound = sound_ = std::make_shared<ReceivedSound>(*connection_.layout);
}

void StreamReader::take(arrival::Packet& packet) {
    if (packet.data->flags & AV_PKT_FLAG_CORRUPT) take(arrival::Fault{"data is missing"});
    if (!packet.is_video) return keep_sound(std::move(packet.data));

    if (const std::optional<double> stamp_s = stamp_of(*packet.data, video())) {
        if (receiver_.is_real_time() && clock_.jumps(*stamp_s, packet.time)) {
            empty_decoder();
            mark_gap(false);
            clock_.restart();
        }
        clock_.follow(*stamp_s, packet.time);
    }
    arrived_ = packet.time;
    restamp(*packet.data, rational(source_.time_base));
    decode(packet.data.get());
    if (index_ == 0 && ++packets_without_frame_ == most_packets_without_frame) finish();
}

void StreamReader::take(const arrival::Skipped& skipped) {
    if (decoder_) empty_decoder();
    const std::int64_t wanted_before = range_.count_of(index_);
    index_ += skipped.frames;
    dropped_ += range_.count_of(index_) - wanted_before;
    follows_loss_ |= range_.count_of(index_) > wanted_before;
    decoded_s_.reset();
}

/// A live stream is joined at any point, so what is wrong before its first frame is no damage.
void StreamReader::take(const arrival::Fault& fault) {
    if (has_settled_ || !receiver_.is_real_time()) damage_.fault(fault.cause);
}

void StreamReader::take(const arrival::Lost& lost) {
    empty_decoder();
    ready_.emplace_back(Disconnected{lost.cause});
    mark_gap(true);
}

void StreamReader::take(const arrival::Ended& ended) {
    if (receiver_.is_real_time()) {
        empty_decoder();
    } else {
        decode(nullptr);
    }
    finish();
    if (!ended.failure.empty())
        damaged_(fmt::format("{}: broke off at {:.2f} s: {}", name_.string(), given_s_.value_or(0), ended.failure));
}

void StreamReader::keep_sound(PacketPtr packet) {
    const auto index = static_cast<unsigned>(packet->stream_index);
    if (index >= std::min(connection_.layout->nb_streams, sound_->layout().nb_streams)) return;
    const AVStream &now = *connection_.layout->streams[index], &first = *sound_->layout().streams[index];
    const std::optional<double> stamp_s = stamp_of(*packet, now);
    if (!is_same_sound(*now.codecpar, *first.codecpar)) return;
    if (receiver_.is_real_time() && stamp_s && !clock_.is_near(*stamp_s)) return;
    if (packet->duration == 0 &&
        now.codecpar->sample_rate > 0) {  // as in those that were read before the rate was known
        packet->duration = av_rescale_q(av_get_audio_frame_duration2(now.codecpar, packet->size),
                                        {1, now.codecpar->sample_rate}, now.time_base);
    }
    restamp(*packet, first.time_base);
    sound_->add(std::move(packet));
}

void StreamReader::restamp(AVPacket& packet, AVRational time_base) const {
    av_packet_rescale_ts(&packet, connection_.layout->streams[packet.stream_index]->time_base, time_base);
    const std::int64_t shift = std::llround(clock_.shift_s() / av_q2d(time_base));
    for (std::int64_t* stamp : {&packet.pts, &packet.dts}) {
        if (*stamp != AV_NOPTS_VALUE) *stamp = av_sat_add64(*stamp, shift);
    }
}

/// With no packet, it gives the frames that the decoder holds.
void StreamReader::decode(const AVPacket* packet) {
    const FileWork work(name_);
    const int sent = avcodec_send_packet(decoder_.get(), packet);
    if (sent < 0) take(arrival::Fault{work.cause(sent)});
    for (int failures = 0; failures < most_packets_without_frame;) {
        FramePtr frame = new_frame();
        const int status = avcodec_receive_frame(decoder_.get(), frame.get());
        if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
        if (status < 0) {
            take(arrival::Fault{work.cause(status)});
            ++failures;
            continue;
        }
        if (is_incomplete(*frame)) take(arrival::Fault{"part of a frame is lost"});
        has_settled_ |= packet != nullptr;
        offer(std::move(frame));
    }
}

/// At a break in a live stream, which cuts its last frame short without that being damage.
void StreamReader::empty_decoder() {
    has_settled_ = false;
    damage_.forget_latest();
    decode(nullptr);
    avcodec_flush_buffers(decoder_.get());
}

void StreamReader::offer(FramePtr decoded) {
    const AVRational time_base = rational(source_.time_base);
    if (decoded->duration <= 0) decoded->duration = av_rescale_q(1, av_inv_q(connection_.frame_rate), time_base);
    const bool is_first = !timeline_->has_begun();
    const double clock_s = timeline_->next(decoded->best_effort_timestamp, decoded->duration) * av_q2d(time_base);
    if (is_first && connection_.sender == Sender::live) source_.origin_s = clock_s;
    const double time_s = clock_s - source_.origin_s;
    const double gap_s = shortest_gap_s();
    if (decoded_s_ && !in_gap_) usual_step_s_ = time_s - *decoded_s_;
    decoded_s_ = time_s;

    const std::int64_t index = index_++;
    if (index < range_.start || index >= range_.end) return;
    damage_.frame(index, time_s);
    if (is_too_late()) {
        ++dropped_;
        follows_loss_ = true;
        return;
    }
    source_.is_real_time = receiver_.is_real_time();
    const double step_s = time_s - given_s_.value_or(time_s);
    if (source_.is_real_time && step_s > gap_s) mark_gap(false);

    Frame frame = frame_of(std::move(decoded), video(), source_);
    frame.time = time_s;
    frame.index = index;
    frame.generated = connection_.generated;
    frame.live = connection_.sender != Sender::recording;
    frame.follows_loss = std::exchange(follows_loss_, false);
    // A tracker lets a face move further in a frame that stands for several.
    if (source_.is_real_time && !in_gap_) frame.duration = std::max(frame.duration, step_s);
    given_s_ = time_s;
    in_gap_ = false;
    ready_.emplace_back(std::move(frame));
}

bool StreamReader::is_too_late() {
    const Clock::time_point now = Clock::now();
    const bool has_successor = receiver_.is_real_time() && receiver_.backlog().holds_video();
    is_behind_ = has_successor && (is_behind_ || now - arrived_ > longest_wait);
    dropping_since_ = dropping_since_.value_or(now);
    if (is_behind_ && now - arrived_ > longest_wait_when_behind && now - *dropping_since_ < longest_dropping)
        return true;
    dropping_since_.reset();
    return false;
}

double StreamReader::shortest_gap_s() const { return std::max(longest_absence_s, most_usual_steps * usual_step_s_); }

void StreamReader::mark_gap(bool is_open) {
    if (!given_s_ || std::exchange(in_gap_, true)) return;
    follows_loss_ = true;
    ready_.emplace_back(Gap{is_open});
}

void StreamReader::finish() {
    if (index_ == 0) fail(name_, "none of its frames decodes");
    if (index_ <= range_.start) fail(name_, fmt::format("has {} frames, so none is frame {}", index_, range_.start));
    damage_.finish();
    has_ended_ = true;
}

}  // namespace unshimmer::media
