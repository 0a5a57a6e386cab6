#pragma once

#include <map>
#include <memory>

#include "lib/media/frame.hpp"
#include "lib/media/video/container.hpp"
#include "lib/media/video/demuxer.hpp"
#include "lib/media/video/side_timing.hpp"
#include "lib/media/video/sound_transcoder.hpp"

namespace unshimmer::media {

/// Carries the rest of a video's file into its output: sound, subtitles, chapters and tags. It reads the file a second
/// time, in step with the frames that are written, so nothing has to travel through the graph or wait in memory.
/// Of an input that cannot be read twice, it carries the sound that the reader received.
class SideStreams {
public:
    /// Adds streams to `muxer`, beside its `video`. The output's time 0 is at `start_s` on the frames' clock.
    /// `warn` names the output.
    SideStreams(const Source& source, double start_s, const Container& container, Muxer& muxer, AVStream& video,
                Warn warn);

    /// Copies what starts before this time of the output.
    void copy_until(double time_s);

    /// Writes what the transcoders hold, and says which streams lost frames.
    void flush();

private:
    struct Route {
        const AVStream* output;
        SideTiming timing;
        std::unique_ptr<SoundTranscoder> transcoder;
    };

    void add_route(AVStream& stream, const Container& container);
    PacketPtr next_packet();

    std::filesystem::path path_;
    std::shared_ptr<const ReceivedSound> received_;
    std::int64_t place_ = 0;  ///< in that
    InputPtr file_;
    Muxer& muxer_;
    Warn warn_;
    double shift_s_;
    bool starts_late_;
    std::map<int, Route> routes_;
    PacketPtr waiting_;
    bool has_ended_ = false;
};

}  // namespace unshimmer::media
