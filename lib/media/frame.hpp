#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "lib/media/picture/orientation.hpp"
#include "lib/media/picture/picture.hpp"

struct AVFrame;

namespace unshimmer::media {

class ReceivedSound;

/// Which frames of a clip to read, counted from 0 as a straight decode gives them.
struct FrameRange {
    static constexpr std::int64_t to_the_end = std::numeric_limits<std::int64_t>::max();
    std::int64_t start = 0;
    std::int64_t end = to_the_end;  ///< the first that is not read

    /// How many it keeps of a clip of this length.
    std::int64_t count_of(std::int64_t length) const {
        return std::max<std::int64_t>(0, std::min(length, end) - start);
    }
};

struct Ratio {
    int num = 0;
    int den = 1;
};

/// What a frame was decoded from: all that a writer needs to leave the rest of the file as it was.
struct Source {
    std::filesystem::path path;
    Picture picture;  ///< its image is the frame's, before any node changed it
    Ratio frame_rate{25, 1};
    Ratio time_base{1, 90000};

    // Of a video only:
    std::shared_ptr<const AVFrame> decoded;  ///< in a planar format, and not yet turned
    Orientation orientation;
    double origin_s = 0;  ///< the file's clock at the frames' time 0
    FrameRange range;
    int video_streams = 1;
    std::optional<int> chosen_stream;  ///< among the video streams; nothing for the main one

    // Of a pipe, an address or a camera only:
    std::shared_ptr<const ReceivedSound> sound;
    bool is_real_time = false;  ///< it is known to keep to the clock, and so has no end but the user's
};

struct Frame {
    cv::Mat image;    ///< RGB or grey, 8 or 16 bits, upright, progressive
    double time = 0;  ///< in seconds
    std::int64_t index = 0;
    double pixel_aspect = 1;  ///< a pixel's width over its height
    std::shared_ptr<const Source> source;
    bool generated = false;     ///< a generative model made some of its pixels
    double duration = 0;        ///< until the next frame, in seconds; 0 if that is not known
    bool live = false;          ///< it comes from an input that may go on for ever
    bool follows_loss = false;  ///< what came just before it was dropped, or never arrived

    /// Whether the image has the size and type that it was read with.
    bool fits_source() const {
        return source && source->picture.image.size() == image.size() && source->picture.image.type() == image.type();
    }
};

class FrameReader {
public:
    virtual ~FrameReader() = default;

    /// Nothing at the clip's end. Throws if the clip has no frame to give.
    virtual std::optional<Frame> next() = 0;

    /// About how many frames there are, or 0 if the file does not say. Only for showing progress.
    virtual std::int64_t count_hint() const = 0;
};

}  // namespace unshimmer::media
