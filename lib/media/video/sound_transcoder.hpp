#pragma once

extern "C" {
#include <libswresample/swresample.h>
}

#include <array>

#include "lib/media/video/muxer.hpp"

namespace unshimmer::media {

/// Re-encodes one sound track for a container that cannot hold it as it is. Its offset is kept, and its gaps become
/// silence.
class SoundTranscoder {
public:
    /// Adds the new track to `muxer`.
    SoundTranscoder(const AVStream& input, Muxer& muxer);

    AVStream& stream() const { return *stream_; }

    /// Takes the input's next packet, or nothing at its end.
    void write(const AVPacket* packet);

private:
    void resample(AVFrame& decoded, const FileWork& work);
    void restart(const AVFrame& decoded, const FileWork& work);
    void encode_buffered(bool to_the_end, const FileWork& work);

    Muxer& muxer_;
    CodecPtr decoder_;
    CodecPtr encoder_;
    AVStream* stream_;
    std::unique_ptr<SwrContext, Freer<swr_free>> resampler_;
    std::array<int, 3> input_format_{};  ///< which a broadcast changes between programmes
    std::int64_t next_sample_ = 0;
};

}  // namespace unshimmer::media
