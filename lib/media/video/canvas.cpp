#include "lib/media/video/canvas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>

#include "lib/imaging/warp.hpp"
#include "lib/media/colour/chroma.hpp"
#include "lib/media/colour/colour.hpp"
#include "lib/media/colour/planes.hpp"

namespace unshimmer::media {

namespace {

constexpr std::array y4m_formats{AV_PIX_FMT_GRAY8,     AV_PIX_FMT_GRAY10,    AV_PIX_FMT_GRAY12,    AV_PIX_FMT_GRAY16,
                                 AV_PIX_FMT_YUV411P,   AV_PIX_FMT_YUV420P,   AV_PIX_FMT_YUV422P,   AV_PIX_FMT_YUV444P,
                                 AV_PIX_FMT_YUV420P10, AV_PIX_FMT_YUV422P10, AV_PIX_FMT_YUV444P10, AV_PIX_FMT_YUV420P12,
                                 AV_PIX_FMT_YUV422P12, AV_PIX_FMT_YUV444P12, AV_PIX_FMT_YUV420P16, AV_PIX_FMT_YUV422P16,
                                 AV_PIX_FMT_YUV444P16};

bool is_lossy(const AVCodec& codec) { return avcodec_descriptor_get(codec.id)->props & AV_CODEC_PROP_LOSSY; }

bool is_h26x(const AVCodec& codec) { return codec.id == AV_CODEC_ID_H264 || codec.id == AV_CODEC_ID_HEVC; }

bool is_interlaced(const AVFrame& frame) { return frame.flags & AV_FRAME_FLAG_INTERLACED; }

/// The format and tags that would keep all of a frame.
FramePtr natural_shape(const Frame& frame) {
    const bool decoded = frame.source && frame.source->decoded;
    FramePtr shape = decoded ? shaped_like(*frame.source->decoded) : new_frame();
    if (decoded && frame.source->picture.image.type() == frame.image.type()) return shape;
    const bool deep = frame.image.depth() == CV_16U;
    shape->format = frame.image.channels() == 1 ? (deep ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GRAY8)
                                                : (deep ? AV_PIX_FMT_GBRP16 : AV_PIX_FMT_GBRP);
    return shape;
}

/// H.264 and HEVC cannot end a picture halfway through a chroma sample.
cv::Size codable_size(cv::Size size, AVPixelFormat format, const AVCodec& codec) {
    if (!is_h26x(codec)) return size;
    const AVPixFmtDescriptor& layout = layout_of(format);
    return {cv::roundUp(size.width, 1U << layout.log2_chroma_w), cv::roundUp(size.height, 1U << layout.log2_chroma_h)};
}

/// Some codecs have only one chroma siting. H.264 and HEVC take a missing tag for "left", and so need one for
/// "centred".
AVChromaLocation coded_siting(const AVCodec& codec, AVChromaLocation wanted) {
    if (codec.id == AV_CODEC_ID_MPEG2VIDEO || codec.id == AV_CODEC_ID_MPEG4) return AVCHROMA_LOC_LEFT;
    const bool centred = codec.id == AV_CODEC_ID_MJPEG || (is_h26x(codec) && wanted == AVCHROMA_LOC_UNSPECIFIED);
    return centred ? AVCHROMA_LOC_CENTER : wanted;
}

bool same_coding(const AVFrame& a, const AVFrame& b) {
    return a.width == b.width && a.height == b.height && a.format == b.format && is_full_range(a) == is_full_range(b) &&
           (!is_yuv(a.format) || (a.colorspace == b.colorspace && ChromaGrid::of(a) == ChromaGrid::of(b)));
}

}  // namespace

Canvas::Canvas(const Frame& first, const AVCodec& codec, const Container& container, const Warn& warn)
    : tag_(first.source && container.holds_rotation ? first.source->orientation : Orientation{}),
      size_(tag_.transposed ? cv::Size(first.image.rows, first.image.cols) : first.image.size()),
      shape_(natural_shape(first)) {
    const bool had_alpha = has_alpha(shape_->format) || (first.source && !first.source->picture.alpha.empty());
    const bool was_yuv = is_yuv(shape_->format);
    if (is_full_range(*shape_)) shape_->color_range = AVCOL_RANGE_JPEG;
    if (first.source && first.source->orientation != tag_)
        shape_->chroma_location = turned(shape_->chroma_location, first.source->orientation);
    choose_format(codec, warn);
    choose_colour_tags(codec, was_yuv);
    if (first.pixel_aspect != 1) {
        shape_->sample_aspect_ratio = av_d2q(tag_.transposed ? 1 / first.pixel_aspect : first.pixel_aspect, 65535);
    }
    if (tag_ == Orientation{}) av_frame_remove_side_data(shape_.get(), AV_FRAME_DATA_DISPLAYMATRIX);

    if (source_samples(first)) return;
    if (had_alpha) warn("the alpha channel is dropped");
    if (is_interlaced(*shape_)) warn("is progressive: it holds the first field of each interlaced frame");
    shape_->flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
}

void Canvas::choose_format(const AVCodec& codec, const Warn& warn) {
    const auto natural = AVPixelFormat(shape_->format);
    const int depth = depth_of(natural);
    const std::span<const AVPixelFormat> formats = codec.id == AV_CODEC_ID_WRAPPED_AVFRAME
                                                       ? y4m_formats
                                                       : supported<AVPixelFormat>(codec, AV_CODEC_CONFIG_PIX_FORMAT);
    const AVPixelFormat playable = depth > 8 ? AV_PIX_FMT_YUV420P12 : AV_PIX_FMT_YUV420P;
    encoder_format_ = closest_format(formats, is_rgb(natural) && is_lossy(codec) ? playable : natural);
    const bool odd = codable_size(size_, encoder_format_, codec) != size_;
    if (odd) encoder_format_ = closest_format(formats, depth > 8 ? AV_PIX_FMT_YUV444P12 : AV_PIX_FMT_YUV444P);
    if (layout_of(encoder_format_).flags & AV_PIX_FMT_FLAG_HWACCEL) {
        throw std::runtime_error(fmt::format("{} takes only frames that are on a device", codec.name));
    }

    const cv::Size padded = codable_size(size_, encoder_format_, codec);
    shape_->format = planar_format(encoder_format_);
    shape_->width = padded.width;
    shape_->height = padded.height;
    if (padded != size_) {
        warn(fmt::format("is padded to {}x{}, as {} takes no odd size", padded.width, padded.height, codec.name));
    } else if (odd) {
        warn(fmt::format("is 4:4:4, which not every player takes, to keep its odd size of {}x{}", size_.width,
                         size_.height));
    }
    if (depth_of(shape_->format) < depth) {
        warn(fmt::format("has {} bits of the input's {}; --lossless keeps them all", depth_of(shape_->format), depth));
    }
}

void Canvas::choose_colour_tags(const AVCodec& codec, bool was_yuv) {
    if (is_grey(shape_->format)) return;
    if (is_rgb(shape_->format)) {
        shape_->colorspace = AVCOL_SPC_RGB;
        shape_->color_range = AVCOL_RANGE_JPEG;
        return;
    }
    if (!was_yuv) {
        shape_->colorspace = AVCOL_SPC_SMPTE170M;  // what a decoder assumes where a container drops the tag
        shape_->color_range = AVCOL_RANGE_MPEG;
        shape_->chroma_location = AVCHROMA_LOC_CENTER;
    }
    shape_->chroma_location = coded_siting(codec, shape_->chroma_location);
    const auto ranges = supported<AVColorRange>(codec, AV_CODEC_CONFIG_COLOR_RANGE);
    if (is_lossy(codec) && ranges.size() == 1) shape_->color_range = ranges.front();
    if (codec.id == AV_CODEC_ID_MJPEG) shape_->color_range = AVCOL_RANGE_JPEG;
}

FramePtr Canvas::source_samples(const Frame& frame) const {
    if (!frame.fits_source() || !frame.source->decoded) return nullptr;
    const AVFrame& decoded = *frame.source->decoded;
    const bool needs_turning = frame.source->orientation != tag_;
    if (needs_turning && (tag_ != Orientation{} || is_interlaced(decoded))) return nullptr;
    FramePtr samples = turned(decoded, needs_turning ? frame.source->orientation : Orientation{});
    if (!samples || !same_coding(*samples, *shape_)) return nullptr;
    if (needs_turning) av_frame_remove_side_data(samples.get(), AV_FRAME_DATA_DISPLAYMATRIX);
    return samples;
}

FramePtr Canvas::render(const Frame& frame) const {
    cv::Mat image = tag_.inverse().apply(frame.image);
    FramePtr result = source_samples(frame);
    if (result) {
        draw_changes(image, tag_.inverse().apply(frame.source->picture.image), *result);
    } else {
        if (image.size() != size_) image = imaging::resample(image, size_);
        cv::Mat padded;
        cv::copyMakeBorder(image, padded, 0, shape_->height - size_.height, 0, shape_->width - size_.width,
                           cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
        result = blank_like(*shape_);
        draw(padded, *result);
    }
    return repacked(std::move(result), encoder_format_);
}

}  // namespace unshimmer::media
