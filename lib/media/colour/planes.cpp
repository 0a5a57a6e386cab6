#include "lib/media/colour/planes.hpp"

extern "C" {
#include <libswscale/swscale.h>
}

#include <algorithm>
#include <bit>
#include <opencv2/core.hpp>

#include "lib/media/colour/chroma.hpp"

namespace unshimmer::media {

static_assert(std::endian::native == std::endian::little);

namespace {

bool is_planar(const AVPixFmtDescriptor& layout) {
    constexpr auto allowed = AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_ALPHA;
    const auto& first = layout.comp[0];
    return (layout.flags & ~allowed) == 0 && first.shift == 0 && first.depth >= 8 && first.depth <= 16 &&
           av_pix_fmt_count_planes(av_pix_fmt_desc_get_id(&layout)) == layout.nb_components;
}

/// libav's "yuvj" formats are the ordinary ones at full range, which a frame also states by its tag.
AVPixelFormat without_range(AVPixelFormat format) {
    std::string name = av_get_pix_fmt_name(format);
    return name.starts_with("yuvj") ? av_get_pix_fmt(name.erase(3, 1).c_str()) : format;
}

}  // namespace

AVPixelFormat closest_format(std::span<const AVPixelFormat> formats, AVPixelFormat wanted) {
    if (formats.empty() || std::ranges::count(formats, wanted) > 0) return wanted;
    AVPixelFormat best = AV_PIX_FMT_NONE;
    for (const AVPixelFormat format : formats) {
        best = av_find_best_pix_fmt_of_2(best, format, wanted, has_alpha(wanted), nullptr);
    }
    return best;
}

AVPixelFormat planar_format(AVPixelFormat format) {
    const AVPixFmtDescriptor& layout = layout_of(format);
    if (is_planar(layout)) return without_range(format);
    if (layout.flags & AV_PIX_FMT_FLAG_BAYER) return layout.comp[0].step == 1 ? AV_PIX_FMT_GBRP : AV_PIX_FMT_GBRP16;

    std::vector<AVPixelFormat> planar;
    for (const auto* other = av_pix_fmt_desc_next(nullptr); other; other = av_pix_fmt_desc_next(other)) {
        if (is_planar(*other)) planar.push_back(without_range(av_pix_fmt_desc_get_id(other)));
    }
    return closest_format(planar, format);
}

FramePtr repacked(FramePtr frame, AVPixelFormat format) {
    const auto from = AVPixelFormat(frame->format);
    if (without_range(from) == without_range(format)) {
        if (without_range(from) != from) frame->color_range = AVCOL_RANGE_JPEG;
        frame->format = format;
        return frame;
    }
    const std::unique_ptr<SwsContext, Freer<sws_free_context>> scaler(allocated(sws_alloc_context()));
    scaler->flags = SWS_BICUBIC | SWS_ACCURATE_RND | SWS_BITEXACT | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;
    scaler->threads = 1;
    FramePtr result = shaped_like(*frame);
    result->format = format;
    check(sws_scale_frame(scaler.get(), result.get(), frame.get()),
          std::string("convert pixels of format ") + av_get_pix_fmt_name(from));
    return result;
}

FramePtr shaped_like(const AVFrame& shape) {
    FramePtr frame = new_frame();
    check(av_frame_copy_props(frame.get(), &shape), "copy a frame's tags");
    frame->format = shape.format;
    frame->width = shape.width;
    frame->height = shape.height;
    return frame;
}

FramePtr blank_like(const AVFrame& shape) {
    FramePtr frame = shaped_like(shape);
    check(av_frame_get_buffer(frame.get(), 0), "make room for a frame");
    return frame;
}

std::vector<cv::Mat> planes_of(const AVFrame& frame) {
    const AVPixFmtDescriptor& layout = layout_of(frame.format);
    const int type = depth_of(frame.format) > 8 ? CV_16U : CV_8U;
    std::vector<cv::Mat> planes;
    for (int i = 0; i < layout.nb_components; ++i) {
        const bool chroma = i == 1 || i == 2;
        const cv::Size size(AV_CEIL_RSHIFT(frame.width, chroma ? layout.log2_chroma_w : 0),
                            AV_CEIL_RSHIFT(frame.height, chroma ? layout.log2_chroma_h : 0));
        planes.emplace_back(size, type, frame.data[layout.comp[i].plane], frame.linesize[layout.comp[i].plane]);
    }
    return planes;
}

FramePtr cropped(FramePtr frame, const cv::Rect& area) {
    if (area.size() == cv::Size(frame->width, frame->height)) return frame;
    const FramePtr shape = shaped_like(*frame);
    shape->width = area.width;
    shape->height = area.height;
    if (frame->flags & AV_FRAME_FLAG_INTERLACED && area.y % 2 == 1) shape->flags ^= AV_FRAME_FLAG_TOP_FIELD_FIRST;
    FramePtr result = blank_like(*shape);
    const std::vector<cv::Mat> from = planes_of(*frame), to = planes_of(*result);
    for (std::size_t i = 0; i < from.size(); ++i)
        (i == 1 || i == 2 ? ChromaGrid::of(*frame).cropped(from[i], area) : from[i](area)).copyTo(to[i]);
    return result;
}

FramePtr turned(const AVFrame& frame, Orientation orientation) {
    if (orientation == Orientation{}) return FramePtr(allocated(av_frame_clone(&frame)));
    const AVPixFmtDescriptor& layout = layout_of(frame.format);
    if (orientation.transposed && layout.log2_chroma_w != layout.log2_chroma_h) return nullptr;

    const FramePtr shape = shaped_like(frame);
    if (orientation.transposed) std::swap(shape->width, shape->height);
    shape->chroma_location = turned(frame.chroma_location, orientation);
    FramePtr result = blank_like(*shape);
    const std::vector<cv::Mat> from = planes_of(frame), to = planes_of(*result);
    for (std::size_t i = 0; i < from.size(); ++i) orientation.apply(from[i]).copyTo(to[i]);
    return result;
}

FramePtr first_field(const AVFrame& frame) {
    FramePtr result = blank_like(frame);
    check(av_frame_copy(result.get(), &frame), "copy a frame");
    const int first_dropped = frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST ? 1 : 0;
    for (const cv::Mat& plane : planes_of(*result)) {
        const auto row = [&](int y) { return plane.row(cv::borderInterpolate(y, plane.rows, cv::BORDER_REFLECT_101)); };
        for (int y = first_dropped; y < plane.rows; y += 2)
            cv::addWeighted(row(y - 1), 0.5, row(y + 1), 0.5, 0, row(y));
    }
    return result;
}

}  // namespace unshimmer::media
