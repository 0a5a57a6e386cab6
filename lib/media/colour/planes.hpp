#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "lib/media/picture/orientation.hpp"
#include "lib/media/video/libav.hpp"

/// A planar frame has a plane of native 8- or 16-bit integers for each component, so OpenCV can work on it in place.
/// Every decoded frame is made planar, which loses nothing.
namespace unshimmer::media {

inline const AVPixFmtDescriptor& layout_of(int format) { return *av_pix_fmt_desc_get(AVPixelFormat(format)); }
inline bool is_rgb(int format) { return layout_of(format).flags & AV_PIX_FMT_FLAG_RGB; }
inline bool is_yuv(int format) { return !is_rgb(format) && layout_of(format).nb_components >= 3; }
inline bool is_grey(int format) { return !is_rgb(format) && !is_yuv(format); }
inline int depth_of(int format) { return layout_of(format).comp[0].depth; }

/// A palette may have alpha, but in video it never does.
inline bool has_alpha(int format) {
    return (layout_of(format).flags & (AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_PAL)) == AV_PIX_FMT_FLAG_ALPHA;
}

/// With no tag, YUV has the limited range, and grey the full one.
inline bool is_full_range(const AVFrame& frame) {
    if (is_yuv(frame.format)) return frame.color_range == AVCOL_RANGE_JPEG;
    return is_rgb(frame.format) || frame.color_range != AVCOL_RANGE_MPEG;
}

/// The one among `formats` that loses least of `wanted`.
AVPixelFormat closest_format(std::span<const AVPixelFormat> formats, AVPixelFormat wanted);

/// The planar format that holds all that this one does.
AVPixelFormat planar_format(AVPixelFormat format);

/// The same pixels, laid out in another format.
FramePtr repacked(FramePtr frame, AVPixelFormat format);

/// A frame with the size, format and tags of `shape`, and no pixels yet.
FramePtr shaped_like(const AVFrame& shape);

/// The same, with room for pixels.
FramePtr blank_like(const AVFrame& shape);

/// Views of a planar frame's components: grey; Y, Cb and Cr; or R, G and B; then alpha if it has any.
std::vector<cv::Mat> planes_of(const AVFrame& frame);

/// An area of a planar frame.
FramePtr cropped(FramePtr frame, const cv::Rect& area);

/// A planar frame, turned. Nothing if its chroma is halved one way only and would have to be resampled.
FramePtr turned(const AVFrame& frame, Orientation orientation);

/// An interlaced planar frame's first field, with the lines between interpolated.
FramePtr first_field(const AVFrame& frame);

}  // namespace unshimmer::media
