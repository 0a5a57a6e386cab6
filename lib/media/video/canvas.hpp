#pragma once

#include "lib/media/frame.hpp"
#include "lib/media/video/container.hpp"
#include "lib/media/video/libav.hpp"

namespace unshimmer::media {

/// The size, format and tags of an output video. They are those of its first frame's source, as far as the codec and
/// the container allow, and every departure is told to `warn`.
class Canvas {
public:
    Canvas(const Frame& first, const AVCodec& codec, const Container& container, const Warn& warn);

    /// A planar frame with no pixels.
    const AVFrame& shape() const { return *shape_; }

    AVPixelFormat encoder_format() const { return encoder_format_; }

    /// A frame for the encoder. Where the source's own samples fit the canvas, only what changed is converted.
    /// An image of another size is stretched to fit.
    FramePtr render(const Frame& frame) const;

private:
    void choose_format(const AVCodec& codec, const Warn& warn);
    void choose_colour_tags(const AVCodec& codec, bool was_yuv);

    /// The source's samples as the output stores them, or nothing if they do not fit.
    FramePtr source_samples(const Frame& frame) const;

    Orientation tag_;  ///< the rotation that the output leaves to its player
    cv::Size size_;    ///< as stored, before any padding
    FramePtr shape_;
    AVPixelFormat encoder_format_ = AV_PIX_FMT_NONE;
};

}  // namespace unshimmer::media
