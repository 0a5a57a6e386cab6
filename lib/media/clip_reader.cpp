#include "lib/media/clip_reader.hpp"

#include <fmt/format.h>

#include "lib/files/address.hpp"
#include "lib/media/stream/stream_reader.hpp"
#include "lib/media/video/video_reader.hpp"

namespace unshimmer::media {

std::unique_ptr<FrameReader> open_clip(const ClipFiles& input, PictureReader::Options options, const Warn& warn,
                                       const Warn& damaged) {
    if (input.is_stream) {
        return std::make_unique<StreamReader>(input.path, options.range, damaged, input.stream,
                                              StreamOptions{.live = false});
    }
    if (input.is_video()) return std::make_unique<VideoReader>(input.path, options.range, damaged, input.stream);
    if (input.is_picture() && options.repeat == 1) options.range = {};
    return std::make_unique<PictureReader>(input.pictures, options, warn, damaged);
}

ReferenceReader::ReferenceReader(const ClipFiles& reference, PictureReader::Options options, const Warn& warn,
                                 const Warn& damaged)
    : path_(files::without_secrets(reference.path.native())), reader_(open_clip(reference, options, warn, damaged)) {
    if (reference.is_picture()) still_ = reader_->next();
}

std::optional<Frame> ReferenceReader::beside(const std::optional<Frame>& frame) {
    if (still_) return frame ? still_ : std::nullopt;
    std::optional<Frame> own = reader_->next();
    if (own.has_value() != frame.has_value()) {
        throw std::runtime_error(
            fmt::format("its reference {} {} after {} frames; expected the same number in both, or one picture",
                        path_.string(), own ? "goes on" : "ends", count_));
    }
    ++count_;
    return own;
}

}  // namespace unshimmer::media
