#pragma once

#include <vector>

#include "lib/media/frame.hpp"

namespace unshimmer::media {

/// Pictures as the frames of a clip, each shown `repeat` times. Of several pictures, one that does not decode is
/// reported to `damaged` and left out.
class PictureReader : public FrameReader {
public:
    struct Options {
        std::int64_t repeat = 1;
        double frames_per_s = 25;
        FrameRange range;
    };

    PictureReader(std::vector<std::filesystem::path> paths, Options options, Warn warn, Warn damaged);

    std::optional<Frame> next() override;
    std::int64_t count_hint() const override { return options_.range.count_of(std::ssize(paths_) * options_.repeat); }

private:
    std::shared_ptr<const Source> load(const std::filesystem::path& path) const;

    std::vector<std::filesystem::path> paths_;
    Options options_;
    Warn warn_;
    Warn damaged_;
    std::int64_t index_;
    std::shared_ptr<const Source> source_;
    bool gave_any_ = false;
};

/// Writes a frame with its source's alpha and metadata. An untouched picture is copied, byte for byte, if its format
/// stays the same and no quality is asked for.
void write_picture(const std::filesystem::path& path, files::Existing existing, const PictureOptions& options,
                   const Frame& frame, const Warn& warn);

}  // namespace unshimmer::media
