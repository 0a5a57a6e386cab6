#include "lib/media/video/sound_transcoder.hpp"

extern "C" {
#include <libavutil/opt.h>
}

#include <fmt/format.h>

namespace unshimmer::media {

namespace {

constexpr int sample_rate = 48000;  // the one rate that every encoder takes
constexpr int channel_bits_per_s = 96000;

/// The resampler makes all of a silence in memory at once, so a longer one stays a gap.
constexpr int most_silent_samples = 120 * sample_rate;

CodecPtr new_encoder(const AVOutputFormat& format, int channels, const FileWork& work) {
    const bool takes_aac = avformat_query_codec(&format, AV_CODEC_ID_AAC, FF_COMPLIANCE_NORMAL) != 0;
    const AVCodec* codec = avcodec_find_encoder(takes_aac ? AV_CODEC_ID_AAC : format.audio_codec);
    if (!codec) work.fail(fmt::format("there is no encoder for its sound, {}", avcodec_get_name(format.audio_codec)));
    CodecPtr encoder(allocated(avcodec_alloc_context3(codec)));
    av_channel_layout_default(&encoder->ch_layout, channels);
    encoder->sample_fmt = supported<AVSampleFormat>(*codec, AV_CODEC_CONFIG_SAMPLE_FORMAT).front();
    encoder->sample_rate = sample_rate;
    encoder->time_base = {1, sample_rate};
    encoder->bit_rate = channel_bits_per_s * channels;
    return encoder;
}

}  // namespace

SoundTranscoder::SoundTranscoder(const AVStream& input, Muxer& muxer)
    : muxer_(muxer),
      decoder_(open_decoder(input, FileWork(muxer.path()))),
      encoder_(new_encoder(*muxer.context().oformat, input.codecpar->ch_layout.nb_channels, FileWork(muxer.path()))),
      stream_(&muxer.add_encoder(*encoder_)) {}

void SoundTranscoder::write(const AVPacket* packet) {
    const FileWork work(muxer_.path());
    // A packet that does not decode leaves a gap, and the reader has reported the damage.
    avcodec_send_packet(decoder_.get(), packet);
    const FramePtr decoded = new_frame();
    while (avcodec_receive_frame(decoder_.get(), decoded.get()) >= 0) {
        resample(*decoded, work);
        encode_buffered(false, work);
    }
    if (packet) return;
    if (resampler_) encode_buffered(true, work);
    muxer_.encode(nullptr, *encoder_, *stream_);
}

void SoundTranscoder::resample(AVFrame& decoded, const FileWork& work) {
    if (decoded.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
        av_channel_layout_default(&decoded.ch_layout, decoded.ch_layout.nb_channels);
    }
    const std::array format{decoded.format, decoded.sample_rate, decoded.ch_layout.nb_channels};
    const bool follows_outage =
        decoded.pts != AV_NOPTS_VALUE &&
        av_rescale_q(decoded.pts, decoder_->pkt_timebase, encoder_->time_base) > next_sample_ + most_silent_samples;
    if (format != input_format_ || follows_outage) restart(decoded, work);
    input_format_ = format;

    const std::int64_t units_per_s = std::int64_t{decoded.sample_rate} * sample_rate;  // as the resampler counts
    const AVRational base = decoder_->pkt_timebase;
    if (decoded.pts != AV_NOPTS_VALUE)
        swr_next_pts(resampler_.get(), av_rescale(decoded.pts, base.num * units_per_s, base.den));
    work.check(swr_convert(resampler_.get(), nullptr, 0, decoded.extended_data, decoded.nb_samples),
               "convert the sound");
}

void SoundTranscoder::restart(const AVFrame& decoded, const FileWork& work) {
    SwrContext* resampler = nullptr;
    work.check(swr_alloc_set_opts2(&resampler, &encoder_->ch_layout, encoder_->sample_fmt, sample_rate,
                                   &decoded.ch_layout, AVSampleFormat(decoded.format), decoded.sample_rate, 0, nullptr),
               "convert the sound");
    const bool is_first = !resampler_;
    resampler_.reset(resampler);
    work.check(av_opt_set_int(resampler, "async", 1, 0), "convert the sound");
    work.check(swr_init(resampler), "convert the sound");
    if (decoded.pts == AV_NOPTS_VALUE) return;
    const std::int64_t start = av_rescale_q(decoded.pts, decoder_->pkt_timebase, encoder_->time_base);
    next_sample_ = is_first ? start : std::max(start, next_sample_);
}

void SoundTranscoder::encode_buffered(bool to_the_end, const FileWork& work) {
    const int frame_samples = encoder_->frame_size;
    // The resampler's count is an upper bound, so half of it is left until the end.
    while (to_the_end || swr_get_out_samples(resampler_.get(), 0) >= 2 * frame_samples) {
        const FramePtr frame = new_frame();
        frame->format = encoder_->sample_fmt;
        frame->sample_rate = sample_rate;
        frame->nb_samples = frame_samples;
        work.check(av_channel_layout_copy(&frame->ch_layout, &encoder_->ch_layout), "convert the sound");
        work.check(av_frame_get_buffer(frame.get(), 0), "convert the sound");

        const std::array<const std::uint8_t*, 64> no_more_yet{};  // where a null input would flush the resampler
        frame->nb_samples = swr_convert(resampler_.get(), frame->extended_data, frame_samples,
                                        to_the_end ? nullptr : no_more_yet.data(), 0);
        work.check(frame->nb_samples, "convert the sound");
        if (frame->nb_samples == 0) return;
        frame->pts = next_sample_;
        next_sample_ += frame->nb_samples;
        muxer_.encode(frame.get(), *encoder_, *stream_);
    }
}

}  // namespace unshimmer::media
