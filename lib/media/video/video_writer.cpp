#include "lib/media/video/video_writer.hpp"

extern "C" {
#include <libavutil/opt.h>
}

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <utility>

#include "lib/media/video/tags.hpp"

namespace unshimmer::media {

namespace {

/// x264's output depends on its number of threads, so that must not depend on the machine.
constexpr int encoder_threads = 4;
constexpr int default_crf = 16;
constexpr int default_quantiser = 2;

/// Settings that put each encoder at about the speed of x264's `veryfast`.
const char* settings_for(std::string_view encoder) {
    // Without `cpu-independent`, x264's bytes vary with the processor and, at some widths, from run to run.
    if (encoder.starts_with("libx264")) return "preset=veryfast,x264-params='cpu-independent=1'";
    if (encoder == "libx265") return "preset=veryfast,x265-params='log-level=none:pools=4:frame-threads=2'";
    if (encoder == "libvpx-vp9") return "b=0,cpu-used=5,row-mt=1";
    if (encoder == "libaom-av1") return "b=0,cpu-used=8,row-mt=1";
    if (encoder == "ffv1") return "level=3,g=1";
    return "";
}

/// By default x264 holds about 90 bytes for each pixel of a frame, nearly all for other frames than the one in hand.
void hold_few_frames_if_huge(AVCodecContext& encoder) {
    constexpr int largest_of_any_level_px = 8192 * 4352;
    const bool is_x264 = std::string_view(encoder.codec->name).starts_with("libx264");
    if (!is_x264 || encoder.width * encoder.height <= largest_of_any_level_px) return;
    encoder.thread_type = FF_THREAD_SLICE;
    check(av_opt_set(&encoder, "tune", "zerolatency", AV_OPT_SEARCH_CHILDREN), "set up the encoder");
}

void set_quality(AVCodecContext& encoder, std::optional<int> quality) {
    if (av_opt_find(&encoder, "crf", nullptr, 0, AV_OPT_SEARCH_CHILDREN)) {
        const int crf = quality.value_or(default_crf);
        check(av_opt_set_int(&encoder, "crf", crf, AV_OPT_SEARCH_CHILDREN), fmt::format("set a quality of {}", crf));
    } else if (avcodec_descriptor_get(encoder.codec_id)->props & AV_CODEC_PROP_LOSSY) {
        encoder.flags |= AV_CODEC_FLAG_QSCALE;
        encoder.global_quality = FF_QP2LAMBDA * quality.value_or(default_quantiser);
    }
}

void set_shape(AVCodecContext& encoder, const AVFrame& shape) {
    encoder.width = shape.width;
    encoder.height = shape.height;
    encoder.sample_aspect_ratio = shape.sample_aspect_ratio;
    encoder.colorspace = shape.colorspace;
    encoder.color_range = shape.color_range;
    encoder.color_primaries = shape.color_primaries;
    encoder.color_trc = shape.color_trc;
    encoder.chroma_sample_location = shape.chroma_location;
    encoder.field_order = AV_FIELD_PROGRESSIVE;
    if (shape.flags & AV_FRAME_FLAG_INTERLACED) {
        encoder.field_order = shape.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST ? AV_FIELD_TT : AV_FIELD_BB;
        encoder.flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
    }
    // Rotation, HDR levels, a colour profile and the like, which the encoder hands on to the container.
    for (const AVFrameSideData* data : std::span(shape.side_data, shape.nb_side_data)) {
        if (!(av_frame_side_data_desc(data->type)->props & AV_SIDE_DATA_PROP_GLOBAL)) continue;
        check(av_frame_side_data_clone(&encoder.decoded_side_data, &encoder.nb_decoded_side_data, data,
                                       AV_FRAME_SIDE_DATA_FLAG_UNIQUE),
              "copy a video's tags");
    }
}

CodecPtr new_encoder(const Container& container, const VideoOptions& options, const Canvas& canvas,
                     const Source& source) {
    const AVCodec& codec = container.encoder_for(options);
    CodecPtr encoder(allocated(avcodec_alloc_context3(&codec)));
    set_shape(*encoder, canvas.shape());
    encoder->pix_fmt = canvas.encoder_format();
    encoder->thread_count = encoder_threads;
    encoder->flags |= AV_CODEC_FLAG_FRAME_DURATION;
    encoder->framerate = {source.frame_rate.num, source.frame_rate.den};

    const bool counts_frames =
        container.fixed_rate || codec.id == AV_CODEC_ID_MPEG4 || codec.id == AV_CODEC_ID_MPEG2VIDEO;
    encoder->time_base =
        counts_frames ? av_inv_q(encoder->framerate) : AVRational{source.time_base.num, source.time_base.den};
    if (container.fixed_rate) encoder->max_b_frames = 0;  // reordering needs stored times

    check(av_set_options_string(encoder.get(), settings_for(codec.name), "=", ","), "set up the encoder");
    hold_few_frames_if_huge(*encoder);
    set_quality(*encoder, options.quality);
    return encoder;
}

Container container_for(const std::filesystem::path& path) {
    const auto container = container_of(path);
    if (!container) fail(path, "is not a video's name; end it with .mp4, .mkv, .mov or .y4m, for example");
    return *container;
}

/// A frame that no file gave has only its duration to tell the rate by.
Source source_of(const Frame& frame) {
    if (frame.source) return *frame.source;
    if (frame.duration <= 0) return {};
    const AVRational rate = av_d2q(1 / frame.duration, 60000);
    return {.frame_rate = {rate.num, rate.den}};
}

}  // namespace

VideoWriter::VideoWriter(const std::filesystem::path& path, files::Existing existing, const VideoOptions& options,
                         const Frame& first, const Warn& warn)
    : warn_([path, warn](const std::string& text) { warn(path.string() + ": " + text); }),
      existing_(existing),
      container_(container_for(path)),
      muxer_(path, container_.muxer, existing),
      canvas_(first, container_.encoder_for(options), container_, warn_),
      encoder_(new_encoder(container_, options, canvas_, source_of(first))),
      stream_(muxer_.add_encoder(*encoder_)),
      size_(first.image.size()),
      range_(first.source ? first.source->range : FrameRange{}),
      start_s_(range_.start > 0 ? first.time : 0),
      began_generated_(first.generated) {
    stream_.avg_frame_rate = encoder_->framerate;
    stream_.sample_aspect_ratio = encoder_->sample_aspect_ratio;
    if (first.source && first.source->decoded)
        side_streams_.emplace(*first.source, start_s_, container_, muxer_, stream_, warn_);
    if (first.generated) label();
    muxer_.start();
}

void VideoWriter::label() {
    if (std::exchange(generated_, true)) return;
    add_label(&muxer_.context().metadata);
    if (container_.tags == Tags::nowhere)
        warn_("its format cannot say that it holds generated pixels; .mp4 and .mkv can");
}

void VideoWriter::write(const Frame& frame) {
    if (frame.generated) label();
    if (frame.image.size() != size_ && !std::exchange(warned_of_size_, true)) {
        warn_(fmt::format("the size changes to {}x{} at {:.2f} s; such frames are stretched to {}x{}", frame.image.cols,
                          frame.image.rows, frame.time, size_.width, size_.height));
    }
    const FramePtr rendered = canvas_.render(frame);
    const AVRational time_base = encoder_->time_base;
    const bool timed = frame.source && frame.source->decoded && time_base.den == frame.source->time_base.den &&
                       time_base.num == frame.source->time_base.num;
    rendered->pts = next_stamp(frame);
    rendered->duration =
        timed ? frame.source->decoded->duration : av_rescale_q(1, av_inv_q(encoder_->framerate), time_base);
    rendered->pict_type = AV_PICTURE_TYPE_NONE;
    rendered->quality = encoder_->global_quality;
    end_s_ = (rendered->pts + rendered->duration) * av_q2d(time_base);

    if (side_streams_) side_streams_->copy_until(end_s_);
    muxer_.encode(rendered.get(), *encoder_, stream_);
}

std::int64_t VideoWriter::next_stamp(const Frame& frame) {
    const std::int64_t stamp = std::llround((frame.time - start_s_) / av_q2d(encoder_->time_base));
    if (container_.fixed_rate && last_stamp_ && stamp != *last_stamp_ + 1 && !std::exchange(warned_of_rate_, true)) {
        warn_("has a fixed rate, so not every frame keeps its time; .mkv and .mp4 keep them");
    }
    last_stamp_ = last_stamp_ ? std::max(stamp, *last_stamp_ + 1) : stamp;
    return *last_stamp_;
}

void VideoWriter::drain(double until_s) {
    muxer_.encode(nullptr, *encoder_, stream_);
    if (!side_streams_) return;
    side_streams_->copy_until(until_s);
    side_streams_->flush();
}

void VideoWriter::finish() {
    drain(range_.end == FrameRange::to_the_end ? std::numeric_limits<double>::infinity() : end_s_);
    if (lacks_label()) return muxer_.finish_with_late_label(muxer_.path(), existing_);
    muxer_.finish_as(muxer_.path(), existing_);
}

void VideoWriter::finish_early(const std::filesystem::path& partial_path) {
    drain(end_s_);
    // Copying a long video would hold up the stop.
    if (lacks_label()) warn_("its partial copy holds generated pixels, and does not say so");
    muxer_.finish_as(partial_path, files::Existing::replace);
}

}  // namespace unshimmer::media
