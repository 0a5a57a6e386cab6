#include "lib/media/video/side_streams.hpp"

#include <fmt/format.h>

#include <utility>

#include "lib/media/video/received_sound.hpp"
#include "lib/media/video/tags.hpp"
#include "lib/media/video/video_streams.hpp"

namespace unshimmer::media {

namespace {

/// Where the kept part of the lead-in of an MP4 file's sound starts, if it has one. A lead-in holds the encoder's
/// priming samples, and up to a second of any sound that was edited out.
std::optional<std::int64_t> start_of_lead_in(AVStream& sound, LeadIn hidden_by) {
    constexpr int most_priming_samples = 4096;  // which is also enough for any decoder to settle
    const AVIndexEntry* entry = avformat_index_get_entry(&sound, 0);
    if (!entry || entry->timestamp >= 0 || sound.codecpar->sample_rate <= 0) return std::nullopt;
    std::int64_t start = entry->timestamp;
    const std::int64_t priming = av_rescale_q(most_priming_samples, {1, sound.codecpar->sample_rate}, sound.time_base);
    if (hidden_by == LeadIn::edit_list || start >= -priming) return start;

    const std::int64_t latest = hidden_by == LeadIn::codec_delay ? -priming : 0;
    for (int i = 1; (entry = avformat_index_get_entry(&sound, i)) && entry->timestamp <= latest; ++i)
        start = entry->timestamp;
    return start;
}

}  // namespace

SideStreams::SideStreams(const Source& source, double start_s, const Container& container, Muxer& muxer,
                         AVStream& video, Warn warn)
    : path_(source.path),
      received_(source.sound),
      file_(received_ ? description_of(received_->layout()) : open_input(path_)),
      muxer_(muxer),
      warn_(std::move(warn)),
      shift_s_(source.origin_s + start_s),
      starts_late_(source.range.start > 0 || source.is_real_time) {
    const FileWork work(path_);
    if (!received_) probe_streams(*file_, work);
    const AVStream* main = video_stream(*file_, source.chosen_stream, work);
    copy_tags(&muxer.context().metadata, file_->metadata);
    drop_long_tags(&muxer.context().metadata, container.most_tag_bytes, warn_);
    copy_tags(&video.metadata, main->metadata);
    if (!starts_late_ && source.range.end == FrameRange::to_the_end) muxer.copy_chapters(*file_);

    for (AVStream* stream : streams_of(*file_)) {
        if (stream != main) add_route(*stream, container);
        if (!routes_.contains(stream->index)) stream->discard = AVDISCARD_ALL;
    }
    // Players must pick the video that was worked on.
    if (const auto videos = video_streams(muxer.context()); videos.size() > 1) {
        for (AVStream* each : videos) each->disposition &= ~AV_DISPOSITION_DEFAULT;
        video.disposition |= AV_DISPOSITION_DEFAULT;
    }
}

void SideStreams::add_route(AVStream& stream, const Container& container) {
    const AVCodecParameters& codec = *stream.codecpar;
    const bool is_sound = codec.codec_type == AVMEDIA_TYPE_AUDIO;
    const char* const kind = av_get_media_type_string(codec.codec_type);
    const auto say = [&](std::string_view outcome) {
        warn_(fmt::format("cannot hold stream {} ({}, {}), which is {}", stream.index,
                          is_sound ? "sound"
                          : kind   ? kind
                                   : "data",
                          avcodec_get_name(codec.codec_id), outcome));
    };

    if (received_ && !(is_sound && codec.sample_rate > 0))
        return warn_(fmt::format("lacks stream {}, as only sound is kept from a pipe or an address", stream.index));

    const bool has_sound = muxer_.context().oformat->audio_codec != AV_CODEC_ID_NONE;
    const bool is_cover = stream.disposition & AV_DISPOSITION_ATTACHED_PIC;
    const bool keeps_lead_in = !starts_late_ && (is_sound || container.lead_in == LeadIn::edit_list);
    std::int64_t first_pts = keeps_lead_in ? SideTiming::from_the_first : 0;
    std::unique_ptr<SoundTranscoder> transcoder;
    AVStream* output = nullptr;
    if (has_sound && !is_cover && muxer_.holds(stream)) {
        output = &muxer_.add_copy_of(stream);
        if (const auto start = start_of_lead_in(stream, container.lead_in); start && keeps_lead_in) {
            first_pts = *start;
            // Unless Matroska is told of these samples, it plays them and delays every stream by as much.
            output->codecpar->initial_padding =
                av_clipl_int32(av_rescale_q(-*start, stream.time_base, {1, codec.sample_rate}));
        }
        // AVI and MPEG-PS do not say when every reordered frame is shown.
        if (codec.video_delay > 0) file_->flags |= AVFMT_FLAG_GENPTS;
    } else if (has_sound && is_sound && codec.ch_layout.nb_channels > 0 && avcodec_find_decoder(codec.codec_id)) {
        transcoder = std::make_unique<SoundTranscoder>(stream, muxer_);
        output = &transcoder->stream();
        output->disposition = stream.disposition;
        copy_tags(&output->metadata, stream.metadata);
        say(fmt::format("converted to {}", avcodec_get_name(output->codecpar->codec_id)));
    } else {
        return say("dropped");
    }
    routes_.emplace(stream.index, Route{output, SideTiming(stream, shift_s_, first_pts), std::move(transcoder)});
}

/// The next packet to keep, with its times on the output's clock.
PacketPtr SideStreams::next_packet() {
    const Warn ignore = [](const std::string&) {};  // the reader reports damage
    const auto read = [&](AVPacket& packet) {
        return received_ ? received_->read(place_, packet) : read_packet(*file_, path_, packet, ignore);
    };
    for (PacketPtr packet = new_packet(); read(*packet); av_packet_unref(packet.get())) {
        const auto route = routes_.find(packet->stream_index);
        packet->time_base = file_->streams[packet->stream_index]->time_base;
        if (route != routes_.end() && route->second.timing.admit(*packet)) return packet;
    }
    has_ended_ = !received_;
    return nullptr;
}

void SideStreams::copy_until(double time_s) {
    if (!waiting_ && !has_ended_ && !routes_.empty()) waiting_ = next_packet();
    for (; waiting_ && waiting_->dts * av_q2d(waiting_->time_base) < time_s; waiting_ = next_packet()) {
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
        if (route.timing.lost_frames()) {
            warn_(fmt::format("stream {} (video) is copied, so it lacks the frames from a cut to its next key frame",
                              index));
        }
    }
}

}  // namespace unshimmer::media
