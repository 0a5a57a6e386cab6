#pragma once

#include "lib/media/frame.hpp"
#include "lib/media/video/libav.hpp"

namespace unshimmer::media {

/// A decoder's frame as nodes see it. Its duration counts in the time base of `source`, which is completed with the
/// pixels. The caller gives it its time and its index.
Frame frame_of(FramePtr decoded, AVStream& stream, Source source);

/// A demuxer's clock at the frames' time 0.
double origin_of(const AVFormatContext& file);

/// The rate that a video stream states or shows, or else 25 frames a second.
AVRational frame_rate_of(AVFormatContext& file, AVStream& stream);

/// Whether the decoder had to make up a part of a frame.
inline bool is_incomplete(const AVFrame& frame) {
    return frame.decode_error_flags != 0 || (frame.flags & AV_FRAME_FLAG_CORRUPT) != 0;
}

}  // namespace unshimmer::media
