#include "lib/media/picture_clip.hpp"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "lib/media/picture/label.hpp"
#include "lib/media/video/libav.hpp"

namespace unshimmer::media {

namespace fs = std::filesystem;

namespace {

bool is_plain_copy(const fs::path& path, const PictureOptions& options, const Frame& frame) {
    return frame.fits_source() && !frame.source->decoded && !options.quality &&
           extension_of(frame.source->path) == extension_of(path) &&
           cv::norm(frame.image, frame.source->picture.image, cv::NORM_INF) == 0;
}

}  // namespace

PictureReader::PictureReader(std::vector<fs::path> paths, Options options, Warn warn, Warn damaged)
    : paths_(std::move(paths)),
      options_(options),
      warn_(std::move(warn)),
      damaged_(std::move(damaged)),
      index_(options.range.start) {}

std::optional<Frame> PictureReader::next() {
    const std::int64_t count = std::ssize(paths_) * options_.repeat;
    while (index_ < std::min(count, options_.range.end)) {
        const fs::path& path = paths_[index_ / options_.repeat];
        const std::int64_t index = index_++;
        try {
            if (!source_ || source_->path != path) source_ = load(path);
        } catch (const std::runtime_error& error) {
            if (paths_.size() == 1) throw;
            damaged_(error.what());
            index_ = (index / options_.repeat + 1) * options_.repeat;
            continue;
        }
        gave_any_ = true;
        return Frame{.image = source_->picture.image,
                     .time = index / options_.frames_per_s,
                     .index = index,
                     .source = source_,
                     .generated = is_labelled(source_->picture.metadata.xmp),
                     .duration = 1 / options_.frames_per_s};
    }
    if (gave_any_) return std::nullopt;
    const fs::path name = paths_.size() == 1 ? paths_.front() : paths_.front().parent_path();
    if (options_.range.start < count) fail(name, "none of its pictures decodes");
    fail(name, fmt::format("has {} frames, so none is frame {}", count, options_.range.start));
}

std::shared_ptr<const Source> PictureReader::load(const fs::path& path) const {
    const AVRational rate = av_d2q(options_.frames_per_s, 60000);
    return std::make_shared<Source>(Source{.path = path,
                                           .picture = read_picture(path, warn_),
                                           .frame_rate = {rate.num, rate.den},
                                           .time_base = {rate.den, rate.num},
                                           .range = options_.range});
}

void write_picture(const fs::path& path, files::Existing existing, const PictureOptions& options, const Frame& frame,
                   const Warn& warn) {
    if (is_plain_copy(path, options, frame))
        return files::write_file(path, files::read_file(frame.source->path), existing);

    Picture picture{frame.image};
    if (frame.source) {
        picture.metadata = frame.source->picture.metadata;
        if (frame.image.size() != frame.source->picture.image.size())
            describe_resized(picture.metadata, frame.image.size());
        const cv::Mat& alpha = frame.source->picture.alpha;
        if (!alpha.empty()) cv::resize(alpha, picture.alpha, frame.image.size());
    }
    if (frame.generated) picture.metadata.xmp = labelled_xmp(picture.metadata.xmp);
    files::write_file(path, encode_picture(path, picture, options, warn), existing);
}

}  // namespace unshimmer::media
