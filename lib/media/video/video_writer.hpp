#pragma once

#include <optional>

#include "lib/media/video/canvas.hpp"
#include "lib/media/video/side_streams.hpp"

namespace unshimmer::media {

/// Writes a video: one frame for each that it is given, at that frame's time, with the rest of the source's file.
/// If any frame is generated, the file's comment says so.
/// Whatever can be refused is refused on construction. Unless it is finished, it leaves nothing behind.
class VideoWriter {
public:
    /// `first` gives the video its shape, and is not written yet.
    VideoWriter(const std::filesystem::path& path, files::Existing existing, const VideoOptions& options,
                const Frame& first, const Warn& warn);

    void write(const Frame& frame);

    void finish();

    /// Keeps what has been written, playable and under another name.
    void finish_early(const std::filesystem::path& partial_path);

private:
    std::int64_t next_stamp(const Frame& frame);
    void label();
    bool lacks_label() const { return generated_ && !began_generated_ && container_.tags == Tags::in_header; }
    void drain(double until_s);

    Warn warn_;  ///< names the file
    files::Existing existing_;
    Container container_;
    Muxer muxer_;
    Canvas canvas_;
    CodecPtr encoder_;
    AVStream& stream_;
    std::optional<SideStreams> side_streams_;

    cv::Size size_;
    FrameRange range_;
    double start_s_;  ///< the frames' time at the output's 0
    bool began_generated_;
    bool generated_ = false;
    double end_s_ = 0;
    std::optional<std::int64_t> last_stamp_;
    bool warned_of_size_ = false;
    bool warned_of_rate_ = false;
};

}  // namespace unshimmer::media
