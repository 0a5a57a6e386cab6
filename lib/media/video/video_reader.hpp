#pragma once

#include "lib/media/frame.hpp"
#include "lib/media/video/damage.hpp"
#include "lib/media/video/demuxer.hpp"
#include "lib/media/video/timeline.hpp"

namespace unshimmer::media {

/// Every frame of a file's `video_stream` that decodes, once each and at its own time. It never seeks, and trusts
/// no frame count. `damaged` hears of each stretch that did not decode cleanly.
class VideoReader : public FrameReader {
public:
    VideoReader(std::filesystem::path path, FrameRange range, Warn damaged, std::optional<int> stream = {});

    std::optional<Frame> next() override;
    std::int64_t count_hint() const override;

private:
    FramePtr decode();
    void feed_decoder();
    Frame make_frame(FramePtr decoded, double time_s) const;

    std::filesystem::path path_;
    FrameRange range_;
    std::optional<int> chosen_stream_;
    DamageLog damage_;
    InputPtr file_;
    AVStream* stream_;
    AVRational frame_rate_;
    CodecPtr decoder_;
    Timeline timeline_;
    bool generated_;
    std::int64_t index_ = 0;
    std::int64_t bytes_read_ = 0;
    bool found_packets_ = false;
};

}  // namespace unshimmer::media
