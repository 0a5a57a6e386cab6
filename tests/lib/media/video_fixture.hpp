#pragma once

#include <fmt/format.h>

#include <functional>

#include "lib/media/video/video_reader.hpp"
#include "lib/media/video/video_writer.hpp"
#include "tests/lib/media/support.hpp"

namespace unshimmer::test {

class VideoTest : public MediaTest {
protected:
    using Edit = std::function<void(media::Frame&)>;

    /// ffmpeg's arguments for a second of a moving pattern, for a tone, and for quick H.264.
    const std::string pattern = "-f lavfi -i testsrc2=s=96x64:r=25:d=1 ";
    const std::string tone = "-f lavfi -i sine=d=1 ";
    const std::string h264 = "-c:v libx264 -preset veryfast -threads 1 ";

    std::vector<media::Frame> read(const std::string& name, media::FrameRange range = {}) {
        media::VideoReader reader(folder / name, range, [&](const std::string& text) { damage.push_back(text); });
        std::vector<media::Frame> frames;
        while (auto frame = reader.next()) frames.push_back(std::move(*frame));
        return frames;
    }

    void write(const std::vector<media::Frame>& frames, const std::string& name,
               const media::VideoOptions& options = {}) {
        media::VideoWriter writer(folder / name, files::Existing::replace, options, frames.front(), warn);
        for (const media::Frame& frame : frames) writer.write(frame);
        writer.finish();
    }

    /// Reads and writes, letting `edit` change a copy of each image.
    void copy(const std::string& from, const std::string& to, const media::VideoOptions& options = {},
              const Edit& edit = {}) {
        std::vector<media::Frame> frames = read(from);
        for (media::Frame& frame : frames) {
            frame.image = frame.image.clone();
            if (edit) edit(frame);
        }
        write(frames, to, options);
    }

    /// The digest of ffmpeg's plain decode, as it would be shown.
    std::string digest(const std::string& name, const std::string& options = "") const {
        return shell(FFMPEG " -v error -i " + name + " -map 0:v -fps_mode passthrough " + options + " -f md5 -");
    }

    /// ffmpeg's most exact conversion of the first frame.
    cv::Mat first_rgb(const std::string& name) const {
        ffmpeg("-i " + name + " -frames:v 1 -sws_flags bilinear+accurate_rnd+full_chroma_int -pix_fmt rgb24 .rgb.png");
        return media::load_rgb(folder / ".rgb.png");
    }

    std::vector<std::string> damage;
};

}  // namespace unshimmer::test
