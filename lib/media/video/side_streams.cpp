#include "lib/media/video/side_streams.hpp"

#include <fmt/format.h>

#include <cmath>

#include "lib/media/video/video_streams.hpp"

namespace unshimmer::media {

namespace {

/// The samples before time 0 that an MP4 file's sound starts with. Unless Matroska is told of them, it delays every
/// stream by as much.
int priming_samples(AVStream& sound) {
    constexpr int most = 4096;  // any more are sound that was edited out
    const AVIndexEntry* first = avformat_index_get_entry(&sound, 0);
    if (!first || sound.codecpar->sample_rate <= 0) return 0;
    const std::int64_t samples = av_rescale_q(-first->timestamp, sound.time_base, {1, sound.codecpar->sample_rate});
    return samples > 0 && samples <= most ? static_cast<int>(samples) : 0;
}

}  // namespace

SideStreams::SideStreams(const Source& source, double start_s, Muxer& muxer, AVStream& video, const Warn& warn)
    : path_(source.path),
      file_(open_input(path_)),
      muxer_(muxer),
      shift_s_(source.origin_s + start_s),
      starts_late_(source.range.start > 0) {
    const FileWork work(path_);
    probe_streams(*file_, work);
    const AVStream* main = video_stream(*file_, source.chosen_stream, work);
    copy_tags(&muxer.context().metadata, file_->metadata);
    copy_tags(&video.metadata, main->metadata);
    if (!starts_late_ && source.range.end == FrameRange::to_the_end) muxer.copy_chapters(*file_);

    for (AVStream* stream : streams_of(*file_)) {
        if (stream != main) add_route(*stream, warn);
        if (!routes_.contains(stream->index)) stream->discard = AVDISCARD_ALL;
    }
    if (!routes_.empty()) waiting_ = read_packet();
}

void SideStreams::add_route(AVStream& stream, const Warn& warn) {
    const AVCodecParameters& codec = *stream.codecpar;
    const bool is_sound = codec.codec_type == AVMEDIA_TYPE_AUDIO;
    const char* const kind = av_get_media_type_string(codec.codec_type);
    const auto say = [&](std::string_view outcome) {
        warn(fmt::format("{}: cannot hold stream {} ({}, {}), which is {}", muxer_.path().string(), stream.index,
                         is_sound ? "sound"
                         : kind   ? kind
                                  : "data",
                         avcodec_get_name(codec.codec_id), outcome));
    };

    const bool has_sound = muxer_.context().oformat->audio_codec != AV_CODEC_ID_NONE;
    const bool is_cover = stream.disposition & AV_DISPOSITION_ATTACHED_PIC;
    Route route{nullptr, Timeline(stream.time_base)};
    AVStream* output = nullptr;
    if (has_sound && !is_cover && muxer_.holds(stream)) {
        output = &muxer_.add_copy_of(stream);
        if (codec.initial_padding == 0 && !starts_late_) output->codecpar->initial_padding = priming_samples(stream);
    } else if (has_sound && is_sound && codec.ch_layout.nb_channels > 0 && avcodec_find_decoder(codec.codec_id)) {
        route.transcoder = std::make_unique<SoundTranscoder>(stream, muxer_);
        output = &route.transcoder->stream();
        copy_tags(&output->metadata, stream.metadata);
        say(fmt::format("converted to {}", avcodec_get_name(output->codecpar->codec_id)));
    } else {
        return say("dropped");
    }
    output->disposition = stream.disposition;
    route.output = output;
    routes_.emplace(stream.index, std::move(route));
}

/// The next packet to keep, with its times on the output's clock.
PacketPtr SideStreams::read_packet() {
    const FileWork quiet(path_);  // the reader reports damage
    for (PacketPtr packet = new_packet(); av_read_frame(file_.get(), packet.get()) >= 0;
         av_packet_unref(packet.get())) {
        const auto route = routes_.find(packet->stream_index);
        if (route == routes_.end()) continue;
        packet->time_base = file_->streams[packet->stream_index]->time_base;
        const bool timed = packet->pts != AV_NOPTS_VALUE && packet->dts != AV_NOPTS_VALUE;
        const std::int64_t delay = timed ? packet->pts - packet->dts : 0;
        packet->dts = route->second.timeline.next(packet->dts, packet->duration) -
                      std::llround(shift_s_ / av_q2d(packet->time_base));
        packet->pts = packet->dts + delay;
        if (packet->pts >= 0 || !starts_late_) return packet;
    }
    return nullptr;
}

void SideStreams::copy_until(double time_s) {
    for (; waiting_ && waiting_->dts * av_q2d(waiting_->time_base) < time_s; waiting_ = read_packet()) {
        const Route& route = routes_.at(waiting_->stream_index);
        if (route.transcoder) {
            route.transcoder->write(waiting_.get());
        } else {
            muxer_.write(*waiting_, waiting_->time_base, *route.output);
        }
    }
}

void SideStreams::flush() {
    for (const auto& [index, route] : routes_) {
        if (route.transcoder) route.transcoder->write(nullptr);
    }
}

}  // namespace unshimmer::media
