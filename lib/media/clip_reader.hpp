#pragma once

#include "lib/media/inputs.hpp"
#include "lib/media/picture_clip.hpp"

namespace unshimmer::media {

/// A reader of every frame, whatever an input is. A single picture has no range to cut, so it is always read.
std::unique_ptr<FrameReader> open_clip(const ClipFiles& input, PictureReader::Options options, const Warn& warn,
                                       const Warn& damaged);

/// Reads a clip's reference in step with it. One picture stands for every frame.
class ReferenceReader {
public:
    ReferenceReader(const ClipFiles& reference, PictureReader::Options options, const Warn& warn, const Warn& damaged);

    /// The counterpart of the clip's next frame, or of its end. Throws if only one of the two clips ends here.
    std::optional<Frame> beside(const std::optional<Frame>& frame);

private:
    std::filesystem::path path_;
    std::unique_ptr<FrameReader> reader_;
    std::optional<Frame> still_;
    std::int64_t count_ = 0;
};

}  // namespace unshimmer::media
